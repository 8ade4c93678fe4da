//! The rules of docs/architecture.md that the compiler does not check, read off the source.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use syn::visit::Visit;
use syn::{Item, UseTree};

/// Each crate of the library with its folders. A folder imports only from those after it.
const LAYERS: [(&str, &[&str]); 3] = [
    ("enumera", &["jobs", "play", "startpos", "space", "questions"]),
    ("enumera-index", &["index", "counting", "edition1", "diagram", "plan", "problem"]),
    ("enumera-core", &["picture", "notation", "model", "base"]),
];

const CRATES: [&str; 6] =
    ["enumera", "enumera-cli", "enumera-core", "enumera-index", "enumera-language", "enumera-play"];

type ModulePath = Vec<String>;

#[derive(Default)]
struct Module {
    /// Every path that it names, as written.
    paths: Vec<ModulePath>,
}

impl Module {
    fn add_use(&mut self, mut path: ModulePath, tree: &UseTree) {
        match tree {
            UseTree::Path(more) => {
                path.push(more.ident.to_string());
                self.add_use(path, &more.tree);
            }
            UseTree::Group(group) => {
                group.items.iter().for_each(|tree| self.add_use(path.clone(), tree))
            }
            UseTree::Name(syn::UseName { ident })
            | UseTree::Rename(syn::UseRename { ident, .. }) => {
                self.paths.push([path, vec![ident.to_string()]].concat());
            }
            UseTree::Glob(_) => self.paths.push(path),
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(inner) if inner.ident == "tests" || inner.ident == "sealed" => return,
            Item::Use(import) => self.add_use(Vec::new(), &import.tree),
            _ => {}
        }
        syn::visit::visit_item(self, item);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        syn::visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

fn source_of(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name).join("src")
}

fn modules(folder: &Path, path: &[String]) -> BTreeMap<ModulePath, Module> {
    let mut found = BTreeMap::new();
    for file in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let stem = file.file_stem().unwrap().to_str().unwrap().to_owned();
        let is_root = stem == "mod" || stem == "lib";
        let own =
            if is_root { path.to_vec() } else { [path, std::slice::from_ref(&stem)].concat() };
        if stem == "tests" {
            continue;
        } else if file.is_dir() {
            found.extend(modules(&file, &own));
        } else {
            let mut module = Module::default();
            module.visit_file(&syn::parse_file(&fs::read_to_string(&file).unwrap()).unwrap());
            found.insert(own, module);
        }
    }
    found
}

/// Each module with each item of its own crate that it names, by the path where that is declared.
fn imports(name: &str) -> Vec<(ModulePath, ModulePath)> {
    let modules = modules(&source_of(name), &[]);
    let resolve = |from: &[String], path: &[String]| -> Option<ModulePath> {
        let ups = path.iter().take_while(|segment| *segment == "super").count();
        match &*path[0] {
            "crate" => Some(path[1..].to_vec()),
            "super" => Some([&from[..from.len() - ups], &path[ups..]].concat()),
            _ => (path.len() > 1 && modules.contains_key(&[from, &path[..1]].concat()))
                .then(|| [from, path].concat()),
        }
    };
    let exported = |path: ModulePath| {
        let mut exports = modules[&Vec::new()].paths.iter().filter(|export| export.len() > 1);
        let export = exports.find(|export| export.last() == path.first());
        export.filter(|_| !modules.contains_key(&path[..1])).cloned().unwrap_or(path)
    };
    let named =
        modules.iter().flat_map(|(from, module)| module.paths.iter().map(move |path| (from, path)));
    named.filter_map(|(from, path)| Some((from.clone(), exported(resolve(from, path)?)))).collect()
}

#[test]
fn imports_run_down_the_folders() {
    for (name, folders) in LAYERS {
        let entries = fs::read_dir(source_of(name)).unwrap().map(|entry| entry.unwrap().path());
        for folder in entries.filter(|path| path.is_dir()) {
            assert!(folders.iter().any(|own| folder.ends_with(own)), "{folder:?} has no layer");
        }
        let layer = |path: &ModulePath| {
            folders.iter().position(|folder| path.first().is_some_and(|own| own == folder))
        };
        let imports = imports(name);
        assert!(imports.len() > 100, "{name}");
        let upward = imports
            .iter()
            .filter(|(from, to)| layer(from).zip(layer(to)).is_some_and(|(from, to)| to < from));
        assert_eq!(upward.collect::<Vec<_>>(), [] as [&(_, _); 0], "{name}");
    }
}

#[test]
fn no_modules_import_one_another_in_a_circle() {
    for name in CRATES {
        let modules = modules(&source_of(name), &[]);
        let mut edges = BTreeSet::new();
        for (from, to) in imports(name) {
            let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
            if let (Some(from), Some(to)) = (from.get(..=shared), to.get(..=shared))
                && modules.contains_key(to)
            {
                edges.insert((from.join("/"), to.join("/")));
            }
        }
        // What is left when no more loose ends can be taken away is the circles.
        loop {
            let before = edges.clone();
            edges.retain(|(from, to)| {
                before.iter().any(|edge| edge.0 == *to) && before.iter().any(|edge| edge.1 == *from)
            });
            if edges == before {
                break;
            }
        }
        assert!(edges.is_empty(), "{name}: {edges:#?}");
    }
}

#[test]
fn the_edition_reads_only_its_input_and_shares_nothing_with_the_diagram() {
    for (from, to) in imports("enumera-index")
        .iter()
        .filter(|(from, _)| from.first().is_some_and(|own| own == "edition1"))
    {
        assert!(!["diagram", "counting", "index"].contains(&&*to[0]), "{from:?} imports {to:?}");
        let is_input = from.last().is_some_and(|file| file == "input");
        assert!(
            is_input || to.last().is_some_and(|item| item != "Definition"),
            "{from:?} reads the definition"
        );
    }
}
