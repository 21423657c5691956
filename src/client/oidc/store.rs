//! Reads and replaces the tokens in a kubeconfig, beside kubectl and other runs.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::{NamedTempFile, TempPath};

use super::Settings;
use crate::client::kubeconfig::{Kubeconfig, UserEntry, documents_in, name_in};
use crate::error::hinted;

const PATIENCE_WITH_LOCK: Duration = Duration::from_secs(5);

/// Keeps runs of this program from spending the same token, where the system can lock a folder. kubectl's own lock
/// is not held for that long: kubectl fails when it meets it, and a killed run would leave it behind.
pub fn take_turn(entry: &UserEntry) -> Option<File> {
    let folder = File::open(entry.file.canonicalize().ok()?.parent()?).ok()?;
    folder.lock().ok().map(|()| folder)
}

/// `None` if the file no longer has them, or was a pipe.
pub fn read(entry: &UserEntry) -> Option<Settings> {
    let kubeconfig = entry.file.is_file().then(|| Kubeconfig::find(Some(&entry.file)))?.ok()??;
    let (user, _) = kubeconfig.user(&entry.name).ok()??;
    Some(user.auth_provider?.config)
}

/// No token is spent while a lock would keep its successor from being saved.
pub fn wait_for_lock(entry: &UserEntry) -> Result<()> {
    match lock(&entry.file) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(hinted(
            format!("the OIDC token has expired, and the kubeconfig {} is locked", entry.file.display()),
            format!("if no kubectl is writing to it, remove {}", lock_path(&entry.file).display()),
        )),
        _ => Ok(()),
    }
}

/// Like kubectl, it writes the file anew, with every value but without the comments.
pub fn save(entry: &UserEntry, changes: &[(&str, Option<&str>)]) -> Result<()> {
    let save = || -> Result<()> {
        ensure!(entry.file.is_file(), "it is not a regular file");
        let _lock = lock(&entry.file)?;
        let mut documents = documents_in(&entry.file)?;
        let users = documents.iter_mut().filter_map(|document| document.get_mut("users")?.as_array_mut());
        let user = users.flatten().find(|user| name_in(&user["name"]).as_ref() == Some(&entry.name));
        let settings = user.and_then(|user| user.pointer_mut("/user/auth-provider/config")?.as_object_mut());
        let changes = changes.iter().filter_map(|(name, token)| Some(((*name).to_owned(), Value::from((*token)?))));
        settings.context("the user is no longer there")?.extend(changes);
        let (path, text) = (entry.file.canonicalize()?, serde_saphyr::to_string_multiple(&documents)?);
        match replace(&path, &text) {
            Err(error) if is_beyond_reach(&error) => Ok(fs::write(path, text)?),
            replaced => Ok(replaced?),
        }
    };
    save().with_context(|| format!("cannot save the new OIDC token in {}", entry.file.display()))
}

fn lock_path(file: &Path) -> PathBuf {
    file.with_added_extension("lock")
}

/// kubectl's lock: a file beside the kubeconfig, which is removed on drop. `None` where nobody can take it.
fn lock(file: &Path) -> io::Result<Option<TempPath>> {
    let (path, started) = (lock_path(file), Instant::now());
    loop {
        match File::create_new(&path) {
            Ok(_) => return TempPath::try_from_path(path).map(Some),
            Err(error) if is_beyond_reach(&error) => return Ok(None),
            Err(error) if error.kind() == ErrorKind::AlreadyExists && started.elapsed() < PATIENCE_WITH_LOCK => {
                std::thread::sleep(Duration::from_millis(50));
            }
            Err(error) => return Err(error),
        }
    }
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    let (old, mut new) = (fs::metadata(path)?, NamedTempFile::new_in(path.parent().unwrap_or(path))?);
    new.write_all(text.as_bytes())?;
    // Under sudo, the file must stay its owner's.
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        fchown(&new, Some(old.uid()), Some(old.gid())).ok();
    }
    new.as_file().set_permissions(old.permissions())?;
    new.as_file().sync_all()?;
    new.persist(path).map(drop).map_err(|failed| failed.error)
}

/// The folder cannot be written, or the file is mounted into a container on its own. It may still be written in place.
fn is_beyond_reach(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem | ErrorKind::ResourceBusy)
}
