//! RELOAD, the tree format of zones, heroes, slice collections and newer settings.

use super::bytes::Bytes;

const DEPTH_MAX: usize = 200;

#[derive(Default)]
enum Value<'a> {
    #[default]
    None,
    Integer(i64),
    Float(f64),
    Text(&'a [u8]),
}

#[derive(Default)]
pub struct Node<'a> {
    pub name: &'a [u8],
    value: Value<'a>,
    pub children: Vec<Node<'a>>,
}

static MISSING: Node<'static> = Node { name: &[], value: Value::None, children: Vec::new() };

impl<'a> Node<'a> {
    /// Reads a document. An absent (empty) one has no nodes.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, String> {
        if bytes.is_empty() {
            return Ok(Self::default());
        }
        if !bytes.starts_with(b"RELD\x01") {
            return Err("is not a RELOAD document".into());
        }
        let mut reader =
            Reader { bytes, position: Bytes(bytes).long(9) as usize, names: vec![&[]] };
        reader.document().ok_or_else(|| {
            format!("is cut short or damaged near byte {}", reader.position.min(bytes.len()))
        })
    }

    pub fn all(&self, name: &'static str) -> impl Iterator<Item = &Node<'a>> {
        self.children.iter().filter(move |child| child.name == name.as_bytes())
    }

    pub fn has(&self, name: &'static str) -> bool {
        self.all(name).next().is_some()
    }

    /// The first child of that name, or an empty node.
    pub fn child(&self, name: &'static str) -> &Node<'a> {
        self.all(name).next().unwrap_or(&MISSING)
    }

    pub fn integer(&self) -> i32 {
        self.integer_or(0)
    }

    pub fn integer_or(&self, default: i32) -> i32 {
        match self.value {
            Value::Integer(value) => value as i32,
            Value::Float(value) => value as i32,
            Value::None | Value::Text(_) => default,
        }
    }

    pub fn float_or(&self, default: f64) -> f64 {
        match self.value {
            Value::Integer(value) => value as f64,
            Value::Float(value) => value,
            Value::None | Value::Text(_) => default,
        }
    }

    pub fn text(&self) -> &'a [u8] {
        match self.value {
            Value::Text(text) => text,
            _ => &[],
        }
    }
}

struct Reader<'a> {
    bytes: &'a [u8],
    position: usize,
    names: Vec<&'a [u8]>,
}

impl<'a> Reader<'a> {
    fn document(&mut self) -> Option<Node<'a>> {
        for _ in 0..self.count()? {
            let name = self.string()?;
            self.names.push(name);
        }
        self.position = 13;
        self.node(0)
    }

    fn node(&mut self, depth: usize) -> Option<Node<'a>> {
        if depth > DEPTH_MAX {
            return None;
        }
        self.take(4)?;
        let name = self.count()?;
        let name = *self.names.get(name)?;
        let value = match self.array::<1>()?[0] {
            0 => Value::None,
            1 => Value::Integer(i8::from_le_bytes(self.array()?).into()),
            2 => Value::Integer(i16::from_le_bytes(self.array()?).into()),
            3 => Value::Integer(i32::from_le_bytes(self.array()?).into()),
            4 => Value::Integer(i64::from_le_bytes(self.array()?)),
            5 => Value::Float(f64::from_le_bytes(self.array()?)),
            6 => Value::Text(self.string()?),
            _ => return None,
        };
        let children = (0..self.count()?).map(|_| self.node(depth + 1)).collect::<Option<_>>()?;
        Some(Node { name, value, children })
    }

    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        let taken = self.bytes.get(self.position..)?.get(..length)?;
        self.position += length;
        Some(taken)
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    fn string(&mut self) -> Option<&'a [u8]> {
        let length = self.count()?;
        self.take(length)
    }

    /// A variable-length number. Its sign bit is never set in a count.
    fn count(&mut self) -> Option<usize> {
        let [mut byte] = self.array()?;
        if byte & 0x40 != 0 {
            return None;
        }
        let (mut value, mut shift) = (usize::from(byte & 0x3f), 6);
        while byte & 0x80 != 0 {
            [byte] = self.array()?;
            value |= usize::from(byte & 0x7f).checked_shl(shift)?;
            shift += 7;
        }
        Some(value)
    }
}
