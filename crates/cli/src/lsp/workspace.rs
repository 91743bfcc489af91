//! The open documents, and the compilation through which each is seen.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use hachure::analysis::{Analysis, Completion};
use hachure::{Compiler, FileIncluder, Includer, Language, Quoting};
use lsp_types::{TextDocumentItem, Uri};

use super::convert::{name_of, uri_of};
use super::project::{self, MANIFEST, Unit};
use super::settings::ClientSettings;

/// The texts that stand in for files, by their names.
pub type Texts = HashMap<String, Rc<str>>;

struct Document {
    uri: Uri,
    /// What the editor takes it for.
    language: Option<Language>,
    /// Its own compilation, or that of a shader that includes it.
    unit: Option<Rc<Unit>>,
    analysis: Option<Rc<Analysis>>,
}

struct Listing {
    modified: Option<SystemTime>,
    units: Vec<Rc<Unit>>,
}

#[derive(Default)]
pub struct Workspace {
    roots: Vec<PathBuf>,
    settings: ClientSettings,
    compiler: Compiler,
    documents: BTreeMap<String, Document>,
    pub texts: Texts,
    /// By the folders of their manifests.
    listings: HashMap<PathBuf, Listing>,
    /// What is wrong with a manifest or the settings. Each is told once.
    complaints: Vec<String>,
    told: HashSet<String>,
}

impl Workspace {
    pub fn new(roots: Vec<PathBuf>) -> Self {
        Self { roots, ..Self::default() }
    }

    pub fn configure(&mut self, settings: serde_json::Value) {
        match ClientSettings::parse(settings) {
            Ok(settings) => self.settings = settings,
            Err(problem) => self.complaints.push(format!("hachure's settings are ignored: {problem}")),
        }
        self.forget_files();
    }

    pub fn take_complaints(&mut self) -> Vec<String> {
        self.complaints.drain(..).filter(|it| self.told.insert(it.clone())).collect()
    }

    pub fn open(&mut self, item: TextDocumentItem) {
        let language = item.language_id.parse().ok();
        let document = Document { uri: item.uri.clone(), language, unit: None, analysis: None };
        self.documents.insert(name_of(&item.uri), document);
        // The file may be new to a pattern of the manifest.
        self.listings.clear();
        self.change(&item.uri, item.text);
    }

    pub fn change(&mut self, uri: &Uri, text: String) {
        let name = name_of(uri);
        self.forget_analyses_of(&name);
        self.texts.insert(name, text.trim_start_matches('\u{feff}').into());
    }

    pub fn close(&mut self, uri: &Uri) {
        let name = name_of(uri);
        self.documents.remove(&name);
        self.texts.remove(&name);
        self.forget_analyses_of(&name);
    }

    fn forget_analyses_of(&mut self, name: &str) {
        for document in self.documents.values_mut() {
            // The file may be the one that an include has missed.
            document
                .analysis
                .take_if(|it| it.text(name).is_some() || !it.problems().is_empty());
        }
    }

    /// Forgets all that was learnt from the disk.
    pub fn forget_files(&mut self) {
        self.listings.clear();
        for document in self.documents.values_mut() {
            (document.unit, document.analysis) = (None, None);
        }
    }

    pub fn open_names(&self) -> Vec<String> {
        self.documents.keys().cloned().collect()
    }

    /// The editor knows an open document by its own spelling.
    pub fn uri_of(&self, name: &str) -> Option<Uri> {
        self.documents
            .get(name)
            .map(|document| document.uri.clone())
            .or_else(|| uri_of(name))
    }

    /// The compilation through which an open document is seen, and what came of it.
    pub fn view(&mut self, name: &str) -> Option<(Rc<Unit>, Rc<Analysis>)> {
        if self.documents.get(name)?.analysis.is_none() {
            self.notice_new_manifest(name);
            let known = self.documents[name].unit.clone();
            // A shader may have stopped including it.
            let seen = known
                .and_then(|unit| self.through(unit, name))
                .or_else(|| self.choose_view(name));
            let document = self.documents.get_mut(name)?;
            (document.unit, document.analysis) = seen.unzip();
        }
        let document = &self.documents[name];
        document.unit.clone().zip(document.analysis.clone())
    }

    fn through(&self, unit: Rc<Unit>, name: &str) -> Option<(Rc<Unit>, Rc<Analysis>)> {
        let analysis = self.analyze(&unit, &self.texts)?;
        analysis.text(name)?;
        Some((unit, Rc::new(analysis)))
    }

    fn choose_view(&mut self, name: &str) -> Option<(Rc<Unit>, Rc<Analysis>)> {
        if let Some(own) = self.listed_units(name).into_iter().find(|unit| unit.name == name) {
            return self.through(own, name);
        }
        if project::is_header(name, &self.texts[name]) {
            let mut others = self.project_units(name);
            // Their texts are not at hand, so GLSL gets the benefit of the doubt.
            others.retain(|unit| !project::is_header(&unit.name, "#version"));
            // An open shader is the likeliest to be what the user has in mind.
            others.sort_by_key(|unit| !self.documents.contains_key(&unit.name));
            others.truncate(project::MOST_UNITS);
            if let Some(view) = others.into_iter().find_map(|unit| self.through(unit, name)) {
                return Some(view);
            }
        }
        let own = self.default_unit(name);
        self.through(own, name)
    }

    fn manifest_folder(name: &str) -> Option<&Path> {
        let mut folders = Path::new(name).ancestors().skip(1);
        folders.find(|folder| folder.is_absolute() && folder.join(MANIFEST).is_file())
    }

    /// Editors tell a server only of the files in its languages, and a manifest is in none.
    fn notice_new_manifest(&mut self, name: &str) {
        let Some(folder) = Self::manifest_folder(name) else { return };
        if self
            .listings
            .get(folder)
            .is_some_and(|listing| listing.modified != modified(folder))
        {
            self.forget_files();
        }
    }

    /// Those of the manifest that is nearest above the file `name`.
    fn listed_units(&mut self, name: &str) -> Vec<Rc<Unit>> {
        let Some(folder) = Self::manifest_folder(name) else { return Vec::new() };
        let listing = self.listings.entry(folder.into()).or_insert_with(|| {
            let units = project::listed_units(folder).unwrap_or_else(|failure| {
                self.complaints.push(format!("{}: {failure}", folder.display()));
                Vec::new()
            });
            Listing { modified: modified(folder), units }
        });
        listing.units.clone()
    }

    fn root_of<'a>(&'a self, name: &'a str) -> Option<&'a Path> {
        self.roots
            .iter()
            .map(PathBuf::as_path)
            .find(|root| Path::new(name).starts_with(root))
    }

    fn default_unit(&mut self, name: &str) -> Rc<Unit> {
        let root = self.root_of(name).or(Path::new(name).parent()).unwrap_or(Path::new(""));
        let mut unit = Unit::by_default(name, root, &self.settings);
        let told = self.documents.get(name).and_then(|document| document.language);
        unit.read.language = unit.read.language.or(Language::detect(name, &[])).or(told);
        if let Some(listed) = self.listed_units(name).first() {
            unit.include_directories.extend_from_slice(&listed.include_directories);
        }
        Rc::new(unit)
    }

    /// Every compilation that may include the file `name`: those of its manifest, or else of its folder of the
    /// workspace, and the open ones.
    pub fn project_units(&mut self, name: &str) -> Vec<Rc<Unit>> {
        let mut units = self.listed_units(name);
        let mut others = self.open_names();
        if units.is_empty() {
            others.extend(self.root_of(name).map(project::found_shaders).unwrap_or_default());
        }
        let mut seen: HashSet<String> = units.iter().map(|unit| unit.name.clone()).collect();
        others.retain(|other| seen.insert(other.clone()));
        units.extend(others.iter().map(|other| self.default_unit(other)));
        units
    }

    /// `None` if the shader cannot be read.
    pub fn analyze(&self, unit: &Unit, texts: &Texts) -> Option<Analysis> {
        let mut includer = Overlay::new(unit, texts);
        Some(
            self.compiler
                .analyze(&unit.name, &includer.read(&unit.name)?, &unit.read, &mut includer),
        )
    }

    pub fn complete(&self, unit: &Unit, cursor: (&str, usize)) -> Option<Vec<Completion>> {
        let mut includer = Overlay::new(unit, &self.texts);
        Some(
            self.compiler
                .complete(&unit.name, &includer.read(&unit.name)?, &unit.read, &mut includer, cursor),
        )
    }
}

fn modified(folder: &Path) -> Option<SystemTime> {
    folder.join(MANIFEST).metadata().ok()?.modified().ok()
}

/// The file system, under the texts of the editor.
struct Overlay<'a> {
    files: FileIncluder,
    directories: &'a [PathBuf],
    texts: &'a Texts,
}

impl<'a> Overlay<'a> {
    fn new(unit: &'a Unit, texts: &'a Texts) -> Self {
        Self { files: FileIncluder::new(&unit.include_directories), directories: &unit.include_directories, texts }
    }

    fn read(&self, name: &str) -> Option<Vec<u8>> {
        match self.texts.get(name) {
            Some(text) => Some(text.as_bytes().into()),
            None => std::fs::File::open(name).and_then(hachure::read_source).ok(),
        }
    }
}

impl Includer for Overlay<'_> {
    fn include(&mut self, name: &str, from: &str, quoting: Quoting) -> io::Result<Option<(String, Vec<u8>)>> {
        let edited = |path: String| Some((path.clone(), self.texts.get(&path)?.as_bytes().to_vec()));
        if let Some((path, saved)) = self.files.include(name, from, quoting)? {
            return Ok(edited(path.clone()).or(Some((path, saved))));
        }
        // A new file is on no disk yet.
        let folders = Path::new(from)
            .parent()
            .into_iter()
            .chain(self.directories.iter().map(PathBuf::as_path));
        Ok(folders
            .map(|it| project::resolve(it, Path::new(name)).to_string_lossy().into_owned())
            .find_map(edited))
    }
}
