use clap::Parser;
use glasswing_spirv as spirv;

#[derive(Parser)]
enum Command {
    Dis {
        #[arg(long)]
        style: Option<String>,
        file: std::path::PathBuf,
    },
}

pub fn run(arguments: &[std::ffi::OsString]) -> u8 {
    let Command::Dis { style, file } = Command::parse_from(arguments);
    let listing = crate::output::read_bytes(&file).and_then(|bytes| {
        let list = |words: Vec<u32>| match style {
            Some(_) => spirv::glslang_listing(&words),
            None => spirv::assembly(&words, spirv::IdStyle::Named),
        };
        spirv::words_from_bytes(&bytes).and_then(list).map_err(|error| error.to_string())
    });
    let done = listing.and_then(|text| crate::output::print(text.as_bytes()));
    done.map_err(|message| crate::output::eprint(&format!("error: {message}\n"))).map_or(1, |()| 0)
}
