//! The script and the styles. They travel inside each chapter, so an author installs nothing that can go stale.

use std::sync::LazyLock;

/// Each module follows those that it imports.
const MODULES: [&str; 6] = [
    include_str!("script/dom.js"),
    include_str!("script/highlight.js"),
    include_str!("script/opcodes.js"),
    include_str!("script/listing.js"),
    include_str!("script/source.js"),
    include_str!("script/panel.js"),
];

/// HTML that a chapter with panels needs once, anywhere outside its lists and quotes. It has no blank line.
pub fn assets() -> &'static str {
    static ASSETS: LazyLock<String> = LazyLock::new(|| {
        let styles = code(include_str!("panel.css")).collect::<String>().replace(": ", ":").replace(" {", "{");
        let script: Vec<_> = MODULES.into_iter().flat_map(code).collect();
        format!("<style>{styles}</style>\n<script type=\"module\">\n{}\n</script>", script.join("\n"))
    });
    &ASSETS
}

/// The lines without indentation, whole-line comments, and the keywords that join modules.
fn code(source: &str) -> impl Iterator<Item = &str> {
    let is_code = |line: &&str| !line.is_empty() && !["//", "/*", "*", "import "].iter().any(|it| line.starts_with(it));
    source.lines().map(str::trim).filter(is_code).map(|line| line.trim_start_matches("export "))
}
