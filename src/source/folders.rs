//! Goes through the files and folders that were named. A folder may hold much else besides objects.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tracing::warn;
use walkdir::{DirEntry, WalkDir};

use super::documents::{self, Contents, Found};
use super::input::{self, BEGINNING, Input};
use crate::model::words::{count, some_of};

const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];
const KUSTOMIZATION: &str = "kustomization";

type Sink<'a> = dyn FnMut(Found<'_>, &str) -> Result<()> + 'a;

/// Calls `sink` with each object of these files and folders, and the name of its file. Returns the kinds of the Lists.
/// A kustomization's patches are passed over, since each would replace the whole object that it is for.
pub fn each_object(paths: &[PathBuf], mut sink: impl FnMut(Found<'_>, &str) -> Result<()>) -> Result<BTreeSet<String>> {
    walk(paths, &mut sink, patches_among)
}

/// The same for what is merged over objects, as patches are.
pub fn each_patch(paths: &[PathBuf], mut sink: impl FnMut(Found<'_>, &str) -> Result<()>) -> Result<()> {
    walk(paths, &mut sink, |_| BTreeSet::new()).map(drop)
}

fn walk(
    paths: &[PathBuf],
    sink: &mut Sink<'_>,
    unwanted_among: fn(&[PathBuf]) -> BTreeSet<PathBuf>,
) -> Result<BTreeSet<String>> {
    let (mut lists, mut passed_over) = (BTreeSet::new(), Vec::new());
    for path in paths {
        let is_folder = path.is_dir() && !input::is_stdin(path);
        let files = if is_folder { files_in(path)? } else { vec![path.clone()] };
        let unwanted = if is_folder { unwanted_among(&files) } else { BTreeSet::new() };
        for file in files {
            let mut contents = Contents::default();
            let held_objects = match is_folder {
                true if unwanted.contains(&file) => Ok(false),
                true => read_found(&file, sink, &mut contents),
                false => read(&file, sink, &mut contents).and_then(|()| no_stray(&mut contents)),
            };
            if !held_objects.with_context(|| format!("cannot read {}", input::label(&file)))? {
                passed_over.push(file);
            }
            lists.extend(contents.lists);
        }
    }
    warn_of(&passed_over);
    Ok(lists)
}

fn read(path: &Path, sink: &mut Sink<'_>, contents: &mut Contents) -> Result<()> {
    let label = input::label(path);
    documents::read(Input::open(path)?, &mut |found| sink(found, &label), contents)
}

fn no_stray(contents: &mut Contents) -> Result<bool> {
    contents.stray.take().map_or(Ok(true), Err)
}

/// Whether a file in a folder held objects. One that was meant to, and is damaged, is an error.
fn read_found(path: &Path, sink: &mut Sink<'_>, contents: &mut Contents) -> Result<bool> {
    if !path.exists() {
        return Ok(false);
    }
    match read(path, sink, contents) {
        Ok(()) if contents.objects > 0 || !contents.lists.is_empty() => no_stray(contents),
        Ok(()) => Ok(false),
        Err(error) if contents.objects > 0 || names_a_type(path)? => Err(error),
        Err(_) => Ok(false),
    }
}

/// Whether the beginning of a file that cannot be parsed has the keys `apiVersion` and `kind`.
fn names_a_type(path: &Path) -> Result<bool> {
    let mut bytes = Vec::new();
    File::open(path)?.take(BEGINNING as u64).read_to_end(&mut bytes)?;
    let text = encoding_rs::UTF_8.decode(&bytes).0.replace(['"', '\'', ' ', '\0'], "");
    Ok(text.contains("apiVersion:") && text.contains("kind:"))
}

/// Its YAML and JSON files, by name, at any depth, and any links of such names that lead nowhere.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    // A mounted ConfigMap holds every file twice more, under names that begin with two dots.
    let is_own = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"..");
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_own) {
        match entry {
            Ok(entry) => files.extend(entry.file_type().is_file().then(|| entry.into_path())),
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => match error.path().filter(|path| is_dangling(path)) {
                Some(link) => files.push(link.to_owned()),
                None => return Err(error).with_context(|| format!("cannot read the folder {}", folder.display())),
            },
        }
    }
    files.retain(|file| {
        EXTENSIONS.iter().any(|known| file.extension().is_some_and(|it| it.eq_ignore_ascii_case(known)))
    });
    Ok(files)
}

/// What may not be looked at could hold objects.
fn is_dangling(path: &Path) -> bool {
    path.is_symlink() && path.metadata().is_err_and(|error| error.kind() != ErrorKind::PermissionDenied)
}

fn is_kustomization(path: &Path) -> bool {
    path.file_stem().is_some_and(|stem| stem == KUSTOMIZATION)
}

fn patches_among(files: &[PathBuf]) -> BTreeSet<PathBuf> {
    let mut patches = BTreeSet::new();
    for file in files.iter().filter(|file| is_kustomization(file)) {
        let first = Input::open(file).and_then(|input| input.into_yaml().document(None));
        let kustomization = first.ok().flatten().unwrap_or_default();
        let entries =
            ["patches", "patchesStrategicMerge"].into_iter().filter_map(|list| kustomization[list].as_array());
        let names = entries.flatten().filter_map(|entry| entry.as_str().or(entry["path"].as_str()));
        patches.extend(names.map(|name| file.with_file_name("").join(name)));
    }
    patches
}

fn warn_of(passed_over: &[PathBuf]) {
    if passed_over.is_empty() {
        return;
    }
    let (files, names) = (count(passed_over.len(), "file"), some_of(passed_over.iter().map(|it| it.display()), 3));
    let advice = match passed_over.iter().any(|path| is_kustomization(path)) {
        true => "; to apply a kustomization and its patches, pipe `kubectl kustomize` into -f -",
        false => "",
    };
    warn!("passed over {files} without Kubernetes objects: {names}{advice}");
}
