//! URIs as paths. One that names no file, such as `untitled:1`, is its own path.

use glasswing_project::paths;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b':');

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':'] | [letter, b':', b'/', ..] if letter.is_ascii_alphabetic())
}

pub fn to_path(uri: &str) -> String {
    let Some(rest) = uri.strip_prefix("file:") else { return uri.to_owned() };
    let decoded = percent_decode_str(rest).decode_utf8_lossy();
    // What is left of `//host/share` is a network path.
    let local = decoded.strip_prefix("//localhost").or(decoded.strip_prefix("//")).filter(|path| path.starts_with('/'));
    let path = local.unwrap_or(&decoded);
    paths::join("", path.strip_prefix('/').filter(|path| has_drive(path)).unwrap_or(path))
}

pub fn from_path(path: &str) -> String {
    let start = match path {
        _ if path.starts_with("//") => "file:",
        _ if path.starts_with('/') => "file://",
        _ if has_drive(path) => "file:///",
        _ => return path.to_owned(),
    };
    format!("{start}{}", utf8_percent_encode(path, ESCAPED))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_uri_comes_back() {
        let pairs = [
            ("file:///a%20b/%C3%A9%23.frag", "/a b/é#.frag"),
            ("file:///c:/a.frag", "c:/a.frag"),
            ("file://host/share/a.frag", "//host/share/a.frag"),
            ("untitled:Untitled-1", "untitled:Untitled-1"),
        ];
        for (uri, path) in pairs {
            assert_eq!((&*to_path(uri), &*from_path(path)), (path, uri));
        }
        assert_eq!(to_path("file:///C%3A/a.frag"), "c:/a.frag");
    }
}
