//! Reads files: the gametype's own, those that it includes, and its base.

use std::path::{Component, Path, PathBuf};

use super::Compiler;
use super::cursor::Cursor;
use super::lexer::{Kind, Token};
use crate::engines::megalo::compiled;
use crate::{Error, Result};

const DEPTH_MAX: usize = 32;
/// For all files together. A gametype with its strings in twelve languages is a tenth of this.
const BYTES_MAX: usize = 16 << 20;

/// One spelling for all the paths to a file that Windows would take as the same.
fn identity(path: &Path) -> PathBuf {
    let mut identity = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if identity.file_name().is_some() => drop(identity.pop()),
            _ => identity.push(component.as_os_str().to_string_lossy().to_lowercase()),
        }
    }
    identity
}

impl Compiler<'_> {
    pub(super) fn file(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.bytes_read += bytes.len();
        if self.bytes_read > BYTES_MAX {
            return Err(Error::in_file(path, "the source is larger than the limit of 16 MiB"));
        }
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        if text.contains('\0') {
            return Err(Error::in_file(
                path,
                "this is not text, or is UTF-16 with no byte order mark",
            )
            .help(
                "save source as UTF-8, or as UTF-16 with the mark; name a compiled gametype `.bin`",
            ));
        }
        // A carriage return alone would leave the whole file inside its first comment.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        self.read_files.insert(identity(path));
        self.open_files.push(path.to_owned());
        let outer = std::mem::replace(&mut self.cursor, Cursor::new(path, &text));
        if self.cursor.peek().is_none() && self.open_files.len() == 1 {
            return Err(Error::in_file(path, "this gametype is empty"));
        }
        self.elements();
        self.cursor = outer;
        self.open_files.pop();
        Ok(())
    }

    /// Looks beside the file being read, then beside the gametype's own.
    fn find(&self, name: &str) -> Option<PathBuf> {
        let name = name.replace('\\', "/");
        let beside = |file: &PathBuf| self.files.find(&file.parent()?.join(&name));
        self.open_files.last().and_then(beside).or_else(|| self.open_files.first().and_then(beside))
    }

    fn find_file(&self, name: &str) -> Option<PathBuf> {
        self.find(name).filter(|path| !self.files.is_folder(path))
    }

    fn read_source(&mut self, token: &Token, path: &Path) -> Result<()> {
        let wanted = identity(path);
        if let Some(start) = self.open_files.iter().position(|open| identity(open) == wanted) {
            let chain = self.open_files[start..].iter().map(PathBuf::as_path).chain([path]);
            let names: Vec<_> =
                chain.map(|file| file.file_name().unwrap_or_default().to_string_lossy()).collect();
            return Err(self
                .cursor
                .error(token, format_args!("circular include: {}", names.join(" -> "))));
        }
        if self.open_files.len() > DEPTH_MAX {
            return Err(self
                .cursor
                .error(token, format_args!("includes are nested more than {DEPTH_MAX} deep")));
        }
        if self.read_files.contains(&wanted) {
            return Ok(());
        }
        self.file(path, &self.files.read(path)?)
    }

    pub(super) fn include(&mut self, required: bool) -> Result<()> {
        let token = self.cursor.of_kind(Kind::Text, "a path in quotes")?;
        match self.find_file(&self.cursor.raw(&token)) {
            Some(path) => self.read_source(&token, &path),
            None if required => Err(self.missing(&token, "included")),
            None => Ok(()),
        }
    }

    /// The editor reads the compiled base. Its source, if it is there, gives the author's names.
    pub(super) fn base(&mut self, keyword: &Token) -> Result<()> {
        let token = self.cursor.of_kind(Kind::Text, "a path in quotes")?;
        if self.cursor.position != 2 || !self.program.blocks.is_empty() {
            return Err(self
                .cursor
                .error(keyword, "`base` must come first in its file, and only once"));
        }
        let name = self.cursor.raw(&token);
        let source = self.find_file(&Path::new(&name).with_extension("txt").to_string_lossy());
        let source = source.filter(|path| identity(path) != identity(&self.cursor.file));
        let read = match (source, self.find_file(&name)) {
            (Some(path), _) => self.read_source(&token, &path),
            (None, Some(path)) => (self.files.read(&path))
                .and_then(|bytes| compiled::decode(&path, &bytes, self.program.version))
                .map(|program| self.program = program),
            (None, None) => Err(self.missing(&token, "base")),
        };
        // A compiled base keeps no symbols or includes, so a derived file may repeat them.
        self.strings.values_mut().for_each(|(_, languages)| *languages = 0);
        self.read_files.clear();
        self.derived = true;
        read
    }

    fn missing(&self, token: &Token, role: &str) -> Error {
        let name = self.cursor.raw(token).replace('\\', "/");
        let error = self.cursor.error(token, format_args!("the {role} file `{name}` is missing"));
        let (folder, file) = name.rsplit_once('/').unwrap_or((".", &name));
        let siblings = self.find(folder).and_then(|folder| self.files.list(&folder).ok());
        error.suggest(file, siblings.unwrap_or_default())
    }
}
