//! Tests on real games, maps and gametypes. These are third-party files, so they are read in place
//! from the folder that `TICKPROOF_CORPUS` names.

// Tiberian Sun
#[cfg(feature = "tiberian-sun")]
mod tiberian_sun;

#[cfg(feature = "ohrrpgce")]
mod ohrrpgce;

#[cfg(feature = "megalo")]
mod megalo;

#[cfg(all(feature = "tiberian-sun", feature = "ohrrpgce", feature = "megalo"))]
mod check;

use std::path::PathBuf;

/// One engine's folder of the corpus.
#[allow(dead_code, reason = "unused when no engine is compiled in")]
fn corpus(engine: &str) -> PathBuf {
    let root = std::env::var_os("TICKPROOF_CORPUS").expect("TICKPROOF_CORPUS must name the corpus");
    let folder = PathBuf::from(root).join(engine);
    assert!(folder.is_dir(), "{} is not a folder", folder.display());
    folder
}
