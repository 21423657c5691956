//! The source keeps to the layers of `docs/architecture.md`, and no files import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree, Visibility};

use crate::support::run::ROOT;

/// From the top. A folder may import only from the rows below its own.
const ROWS: &[&[&str]] = &[
    &["cmd"],
    &["run"],
    &["apply", "deploy"],
    &["source", "report"],
    &["client"],
    &["ops"],
    &["scheduling"],
    &["plan"],
    &["model"],
    &["error"],
];

/// The beginning of a path, and the only folders that may use it.
const RESERVED: &[(&str, &[&str])] = &[
    ("crate::ops", &["cmd", "ops"]),
    ("clap", &["cmd", "run"]),
    ("comfy_table", &["report"]),
    ("indicatif", &["report"]),
    ("println", &[]),
    ("eprintln", &[]),
    ("kube", &["run", "client"]),
    ("tonic", &["client"]),
    ("tokio", &["cmd", "run", "apply", "source", "client"]),
    ("tracing", &["cmd", "run", "apply", "deploy", "source", "report", "client"]),
];

/// Plain parsers, although their crates are clients.
const UNRESERVED: &[&str] = &["kube::core::Duration"];

/// The paths in one file, outside its tests.
#[derive(Default)]
struct Module {
    paths: Vec<String>,
    /// The names that it passes on with `pub use`, and where they come from.
    exports: BTreeMap<String, String>,
}

fn flatten(tree: &UseTree, prefix: &str) -> Vec<String> {
    match tree {
        UseTree::Path(path) => flatten(&path.tree, &format!("{prefix}{}::", path.ident)),
        UseTree::Name(name) => vec![format!("{prefix}{}", name.ident)],
        UseTree::Rename(rename) => vec![format!("{prefix}{}", rename.ident)],
        UseTree::Glob(_) => vec![format!("{prefix}*")],
        UseTree::Group(group) => group.items.iter().flat_map(|item| flatten(item, prefix)).collect(),
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &ItemUse) {
        for path in flatten(&item.tree, "") {
            if !matches!(item.vis, Visibility::Inherited) {
                self.exports.insert(path.rsplit("::").next().unwrap().to_owned(), path.replace("self::", ""));
            }
            self.paths.push(path);
        }
    }

    fn visit_item_mod(&mut self, item: &ItemMod) {
        if item.ident != "tests" {
            visit::visit_item_mod(self, item);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(Vec::from_iter(path.segments.iter().map(|segment| segment.ident.to_string())).join("::"));
        visit::visit_path(self, path);
    }
}

/// By path, such as `crate::ops::gate::queue`. The paths in them are made absolute.
fn modules() -> BTreeMap<String, Module> {
    let mut modules = BTreeMap::new();
    let source = Path::new(ROOT).join("src");
    for file in walkdir::WalkDir::new(&source).into_iter().map(|entry| entry.unwrap().into_path()) {
        let relative = file.strip_prefix(&source).unwrap().to_str().unwrap();
        let Some(stem) = relative.strip_suffix(".rs") else { continue };
        if stem == "main" || stem == "testing" || stem.contains("/tests") {
            continue;
        }
        let name = format!("crate::{}", stem.trim_end_matches("/mod").replace('/', "::"));
        let mut module = Module::default();
        module.visit_file(&syn::parse_file(&std::fs::read_to_string(&file).unwrap()).unwrap());
        for path in &mut module.paths {
            let (mut base, mut rest) = (name.as_str(), path.as_str());
            while let Some(outer) = rest.strip_prefix("super::") {
                (base, rest) = (base.rsplit_once("::").unwrap().0, outer);
            }
            if rest != path || rest.starts_with("self::") {
                *path = format!("{base}::{}", rest.trim_start_matches("self::"));
            }
        }
        modules.insert(name, module);
    }
    modules
}

fn is_within(path: &str, module: &str) -> bool {
    path == module || path.starts_with(&format!("{module}::"))
}

/// The file that defines what a path names, following `pub use`.
fn home<'a>(modules: &'a BTreeMap<String, Module>, path: &str) -> Option<&'a str> {
    let (name, module) = modules.iter().rfind(|(name, _)| is_within(path, name))?;
    let item = path[name.len()..].split("::").nth(1).unwrap_or_default();
    match module.exports.get(item).filter(|origin| origin.contains("::")) {
        Some(origin) => home(modules, &format!("{name}::{origin}")),
        None => Some(name),
    }
}

fn folder(path: &str) -> &str {
    path.split("::").nth(1).unwrap()
}

#[test]
fn each_folder_imports_only_from_the_rows_below_it() {
    let row = |path: &str| {
        ROWS.iter().position(|row| row.contains(&folder(path))).unwrap_or_else(|| panic!("{path} is in no row"))
    };
    let system = |path: &str| path.split("::").nth(2).map(str::to_owned);
    let (mut checked, mut wrong) = (0, BTreeSet::new());
    for (name, module) in &modules() {
        for path in &module.paths {
            let is_reserved = !UNRESERVED.contains(&path.as_str())
                && RESERVED.iter().any(|(start, users)| is_within(path, start) && !users.contains(&folder(name)));
            let is_ours = path.starts_with("crate::");
            let goes_up = is_ours && folder(path) != folder(name) && row(path) <= row(name);
            let crosses_systems =
                folder(name) == "ops" && is_within(path, "crate::ops") && system(path) != system(name);
            checked += usize::from(is_ours);
            if is_reserved || goes_up || crosses_systems {
                wrong.insert(format!("{name} uses {path}"));
            }
        }
    }
    assert!(checked > 500 && wrong.is_empty(), "of {checked} imports: {wrong:#?}");
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let modules = modules();
    let mut imports: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for (name, module) in &modules {
        let homes = module.paths.iter().filter_map(|path| home(&modules, path));
        // A folder's files may use what its `mod.rs` defines.
        imports.insert(name, homes.filter(|home| !is_within(name, home)).collect());
    }
    assert!(imports["crate::plan::decision"].contains("crate::plan::action"), "`pub use` was not followed");
    // Take away what imports nothing or is imported by nothing, until only circles are left.
    loop {
        let before = imports.clone();
        imports.values_mut().for_each(|targets| targets.retain(|target| before.contains_key(target)));
        imports.retain(|name, targets| !targets.is_empty() && before.values().any(|others| others.contains(name)));
        if imports == before {
            break;
        }
    }
    assert!(imports.is_empty(), "{imports:#?}");
}
