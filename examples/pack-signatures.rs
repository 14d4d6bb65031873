//! Packs the signatures that the compiler embeds. The same inputs give the same bytes.
//!
//! ```sh
//! cargo run --example pack-signatures -- "$JAVA_HOME/jmods" src/compiler/library/signatures/jdk-17.bin
//! cargo run --example pack-signatures -- scala-library-2.13.18.jar src/compiler/library/signatures/scala-2.13.18.bin
//! ```

use std::fs;
use std::path::PathBuf;

use clap::Parser;
use mdbook_scala::compiler::library::pack;

#[derive(Parser)]
struct Arguments {
    /// A jar of the Scala library, or a JDK's `jmods` folder.
    input: PathBuf,
    /// The archive to write.
    output: PathBuf,
}

fn main() -> anyhow::Result<()> {
    let Arguments { input, output } = Arguments::parse();
    let archive = if input.is_dir() {
        let modules = fs::read_dir(input)?.map(|module| fs::read(module?.path()));
        pack::jdk(&modules.collect::<Result<Vec<_>, _>>()?)?
    } else {
        pack::scala_library(&fs::read(input)?)?
    };
    Ok(fs::write(output, archive)?)
}
