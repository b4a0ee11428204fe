//! `glasswing install-links`

use std::path::Path;
use std::{fs, io};

use glasswing_driver::cause;

pub fn install(directory: &Path, force: bool) -> Result<(), String> {
    let program = std::env::current_exe()
        .and_then(fs::canonicalize)
        .map_err(|error| format!("cannot find this program: {}", cause(&error)))?;
    let links = crate::TOOLS.iter().map(|tool| directory.join(tool.0).with_extension(std::env::consts::EXE_EXTENSION));
    let missing: Vec<_> = links.filter(|link| !leads_to(link, &program)).collect();
    let is_taken = |link: &Path| fs::symlink_metadata(link).is_ok();
    if let Some(taken) = missing.iter().find(|link| is_taken(link) && !force) {
        return Err(format!("`{}` exists already, so no link was made; --force replaces it", taken.display()));
    }
    for link in missing {
        let made = fs::create_dir_all(directory)
            .and_then(|()| if is_taken(&link) { fs::remove_file(&link) } else { Ok(()) })
            .and_then(|()| make_link(&program, &link));
        made.map_err(|error| format!("cannot make `{}`: {}", link.display(), cause(&error)))?;
    }
    Ok(())
}

/// On Windows a link is a second name or a copy, which only its contents give away.
fn leads_to(link: &Path, program: &Path) -> bool {
    let has_same_bytes = || matches!((fs::read(link), fs::read(program)), (Ok(ours), Ok(its)) if ours == its);
    fs::canonicalize(link).is_ok_and(|target| target == program || (cfg!(windows) && has_same_bytes()))
}

#[cfg(unix)]
fn make_link(program: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(program, link)
}

/// Windows lets only administrators make symbolic links, and a hard link stays on one drive.
#[cfg(not(unix))]
fn make_link(program: &Path, link: &Path) -> io::Result<()> {
    fs::hard_link(program, link).or_else(|_| fs::copy(program, link).map(drop))
}
