//! Finds credentials in a command line that is to be shared or printed.

use crate::client::holds_pem;
use crate::model::config_map::without_logins;

/// Says what it found, without quoting it. It goes by the words, since one that a later flag overrides is there too.
pub fn among(words: &[impl AsRef<str>]) -> Option<&'static str> {
    let mut before = "";
    for word in words.iter().map(AsRef::as_ref) {
        let is_address =
            ["-s", "--server", "--pushgateway"].iter().any(|flag| before == *flag || word.starts_with(flag));
        if word.split('=').next() == Some("--token") {
            return Some("--token is a secret");
        } else if is_address && word.contains('@') || without_logins(word) != word {
            return Some("a URL holds a login");
        } else if holds_pem(word) {
            return Some("a flag holds a file's content instead of its name");
        }
        before = word;
    }
    None
}
