//! The command as its users run it: files in, files out, messages and exit statuses.

mod build;
mod company;
mod compile;
mod dxc;
mod dxil;
mod escapes;
#[path = "../folder/mod.rs"]
mod folder;
mod glslc;
mod options;
mod pipeline;
mod run;
mod sources;
mod spirv_cross;

use std::collections::BTreeMap;

use folder::Folder;

const RED: &str = "float4 main() : SV_Target { return float4(1, 0, 0, 1); }\n";

impl Folder {
    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    /// The names and contents of the files in one of its folders.
    fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let names = self.0.path().join(folder).read_dir().unwrap().map(|it| it.unwrap().file_name());
        names
            .map(|name| name.into_string().unwrap())
            .map(|it| (it.clone(), self.read(&format!("{folder}/{it}"))))
            .collect()
    }

    /// What a run prints, which must succeed.
    fn output(&self, arguments: &str) -> String {
        let (status, printed) = self.run(&arguments.split(' ').collect::<Vec<_>>());
        assert_eq!(status, 0, "{arguments}: {printed}");
        printed
    }
}
