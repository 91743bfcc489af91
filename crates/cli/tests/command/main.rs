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
mod lsp;
mod options;
mod pipeline;
mod project;
mod run;
mod sources;
mod spirv_cross;
mod table;
mod upkeep;
mod warnings;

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

    /// The names of the files in one of its folders and below, but for hidden ones.
    fn names(&self, folder: &str) -> Vec<String> {
        let root = self.0.path().join(folder);
        let paths = glob::glob(&format!("{}/**/[!.]*", root.display())).unwrap().map(Result::unwrap);
        let name = |path: std::path::PathBuf| path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        let mut names: Vec<String> = paths.filter(|path| path.is_file()).map(name).collect();
        names.sort();
        names
    }

    /// The last line that a build prints.
    fn summary(&self) -> String {
        self.run(&["build"]).1.lines().last().unwrap().into()
    }

    /// What a run prints, which must succeed.
    fn output(&self, arguments: &str) -> String {
        let (status, printed) = self.run(&arguments.split(' ').collect::<Vec<_>>());
        assert_eq!(status, 0, "{arguments}: {printed}");
        printed
    }
}
