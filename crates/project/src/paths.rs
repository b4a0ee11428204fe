//! Paths as text. No function here looks at a disk.

pub fn is_absolute(path: &str) -> bool {
    // A drive, or the scheme of a URI.
    path.starts_with('/') || path.split('/').next().is_some_and(|first| first.contains(':'))
}

/// The folder of `path`; empty if it names none.
pub fn parent(path: &str) -> &str {
    match path.rfind('/') {
        Some(0) if path.len() > 1 => "/",
        Some(end) => &path[..end],
        None => "",
    }
}

/// The folders around `path`, from the nearest on.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |folder| Some(parent(folder))).take_while(|folder| !folder.is_empty())
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// In lower case.
pub fn extension(path: &str) -> String {
    file_name(path).rsplit_once('.').map_or(String::new(), |(_, extension)| extension.to_ascii_lowercase())
}

/// `name` as seen from `folder`, without `.` and `..`. A backslash counts as a slash, and a drive is in lower case.
pub fn join(folder: &str, name: &str) -> String {
    let name = name.replace('\\', "/");
    let whole =
        if is_absolute(&name) || folder.is_empty() { name } else { format!("{}/{name}", folder.trim_end_matches('/')) };
    let root = whole.find("://").map_or(0, |colon| colon + 1);
    let (root, rest) = whole.split_at(root + whole[root..].bytes().take_while(|&byte| byte == b'/').count());
    let mut parts = Vec::new();
    for part in rest.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => _ = parts.pop(),
            ".." if !root.is_empty() => {}
            _ => parts.push(part),
        }
    }
    let mut path = root.to_owned() + &parts.join("/");
    if let Some(drive) = path.get_mut(..2).filter(|start| start.ends_with(':')) {
        drive.make_ascii_lowercase();
    }
    path
}

/// The part of `path` below `folder`.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    path.strip_prefix(folder.trim_end_matches('/'))?.strip_prefix('/')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_gives_one_name_for_a_file() {
        assert_eq!(join("/a/b", "../c/./d.h"), "/a/c/d.h");
        assert_eq!(join("/", "..\\d.h"), "/d.h");
        assert_eq!(join("/a", "C:\\x\\d.h"), "c:/x/d.h");
        assert_eq!(join("memory://host/a", "d.h"), "memory://host/a/d.h");
        assert_eq!(join("", "../d.h"), "../d.h");
        assert_eq!(ancestors("/a/b/c.h").collect::<Vec<_>>(), ["/a/b", "/a", "/"]);
    }
}
