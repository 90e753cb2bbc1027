//! Writes scripts in the HamsterSpeak compiler's format, from lists in brackets: `(if (< l0 3) (then (wait 1)) (else))`.
//!
//! `l0` is a local, `g5` a global, `@name` a script's ID, and `"text"` is loaded into string 0 and stands for it. A list that
//! starts with a script's name calls it, and one that starts with `#12` is the command with that ID.

const FLOW: &[(&str, i32)] = &[
    ("do", 0),
    ("return", 3),
    ("if", 4),
    ("then", 5),
    ("else", 6),
    ("for", 7),
    ("while", 10),
    ("break", 11),
    ("continue", 12),
    ("exit", 13),
    ("exitreturning", 14),
    ("switch", 15),
];

/// By number.
const OPERATORS: &str =
    "random ^ mod / * - + xor or and == <> < > <= >= := += -= not && || ^^ abs sign sqrt";

const COMMANDS: &[(&str, i32)] = &[
    ("wait", 1),
    ("waitforhero", 3),
    ("suspendplayer", 6),
    ("resumeplayer", 8),
    ("waitforkey", 9),
    ("walkhero", 10),
    ("showtextbox", 11),
    ("checktag", 12),
    ("settag", 13),
    ("usedoor", 15),
    ("fightformation", 16),
    ("getmoney", 20),
    ("keyval", 30),
    ("usenpc", 35),
    ("pancamera", 40),
    ("waitforcamera", 42),
    ("waitfortextbox", 59),
    ("teleporttomap", 61),
    ("addhero", 66),
    ("gameover", 73),
    ("setherospeed", 81),
    ("setnpcposition", 88),
    ("mousepixelx", 160),
    ("saveinslot", 166),
    ("loadfromslot", 174),
    ("runscriptbyid", 176),
    ("writegmap", 179),
    ("playsound", 197),
    ("concatenatestrings", 215),
    ("trace", 232),
    ("keyispressed", 235),
    ("waitforscancode", 244),
    ("settimer", 260),
    ("stoptimer", 261),
    ("openmenu", 274),
    ("closemenu", 280),
    ("topmenu", 281),
    ("setslicex", 350),
    ("freeslice", 361),
    ("createcontainer", 364),
    ("setsliceextra", 411),
    ("setslicetext", 422),
    ("waitforall", 2),
    ("waitfornpc", 4),
    ("suspendnpcs", 5),
    ("walknpc", 52),
    ("loadherosprite", 322),
    ("dissolvesprite", 572),
    ("waitfordissolve", 575),
    ("suspenddoors", 551),
    ("readcolor", 105),
    ("writecolor", 106),
    ("tweakpalette", 104),
    ("greyscalepalette", 109),
    ("resetpalette", 103),
    ("getcolor", 263),
    ("findcolor", 682),
    ("getuicolor", 716),
    ("createrect", 370),
    ("getrectstyle", 374),
    ("getrectbgcol", 378),
    ("setrectbgcol", 379),
    ("getrectopacity", 701),
    ("setrectopacity", 702),
    ("getopacity", 695),
    ("setopacity", 696),
    ("tileoffset", 254),
    ("changetileset", 305),
    ("layertileset", 306),
    ("wallx", 623),
    ("wally", 624),
    ("buymenuisempty", 761),
    ("hiremenuisempty", 762),
    ("getscancodename", 692),
    ("readenvironment", 764),
];

const LOCALS: i16 = 8;

struct Writer<'a> {
    tokens: std::iter::Peekable<std::vec::IntoIter<&'a str>>,
    id_of: &'a dyn Fn(&str) -> i32,
    cells: Vec<i32>,
    strings: Vec<u8>,
}

/// Every script has eight locals, any of which can be an argument.
pub fn compile(source: &str, id_of: &dyn Fn(&str) -> i32) -> Vec<u8> {
    let source = format!("(do {source})").replace('(', " ( ").replace(')', " ) ");
    let pieces = source.split('"').enumerate();
    let tokens = pieces.flat_map(|(index, piece)| {
        if index % 2 == 0 { piece.split_whitespace().collect() } else { vec!["\"", piece] }
    });
    let mut writer = Writer {
        tokens: Vec::from_iter(tokens).into_iter().peekable(),
        id_of,
        cells: vec![2, 0, 1, 0],
        strings: Vec::new(),
    };
    // The root has to be at cell 0, but a node is written after its children. So the root is a block around the real one.
    writer.cells[3] = writer.node();
    assert!(writer.tokens.next().is_none(), "too many closing brackets in {source}");
    let strings_at = 12 + 4 * writer.cells.len() as i32;
    let header = [12, LOCALS, LOCALS, 3].into_iter().flat_map(i16::to_le_bytes);
    header
        .chain([strings_at].iter().chain(&writer.cells).flat_map(|cell| cell.to_le_bytes()))
        .chain(writer.strings)
        .collect()
}

impl Writer<'_> {
    fn write(&mut self, kind: i32, value: i32, children: Option<&[i32]>) -> i32 {
        let at = self.cells.len() as i32;
        self.cells.extend([kind, value]);
        if let Some(children) = children {
            self.cells.push(children.len() as i32);
            self.cells.extend(children);
        }
        at
    }

    fn node(&mut self) -> i32 {
        let token = self.tokens.next().expect("a bracket is not closed");
        match token.split_at(1) {
            ("(", _) => self.list(),
            ("\"", _) => self.string(),
            ("l", local) => self.write(4, local.parse().unwrap(), None),
            ("g", global) => self.write(3, global.parse().unwrap(), None),
            ("@", name) => self.write(1, (self.id_of)(name), None),
            _ => self.write(1, token.parse().unwrap(), None),
        }
    }

    fn string(&mut self) -> i32 {
        let text = self.tokens.next().unwrap();
        let arguments =
            [self.write(1, 0, None), self.write(1, self.strings.len() as i32 / 4, None)];
        self.strings.extend((text.len() as i32).to_le_bytes().into_iter().chain(text.bytes()));
        self.strings.resize(self.strings.len().next_multiple_of(4), 0);
        self.write(6, 251, Some(&arguments))
    }

    fn list(&mut self) -> i32 {
        let head = self.tokens.next().unwrap();
        let find = |table: &[(&str, i32)]| {
            table.iter().find(|(name, _)| *name == head).map(|&(_, value)| value)
        };
        let operator =
            OPERATORS.split(' ').position(|name| name == head).map(|number| (5, number as i32));
        let command = find(COMMANDS).or(head.strip_prefix('#').and_then(|id| id.parse().ok()));
        let known = find(FLOW).map(|flow| (2, flow)).or(operator).or(command.map(|id| (6, id)));
        let (kind, value) = known.unwrap_or_else(|| (7, (self.id_of)(head)));
        let mut children = Vec::new();
        if matches!(head, ":=" | "+=" | "-=" | "for") {
            let (pool, number) = self.tokens.next().unwrap().split_at(1);
            let number: i32 = number.parse().unwrap();
            children.push(self.write(1, if pool == "g" { number } else { !number }, None));
        }
        while self.tokens.next_if_eq(&")").is_none() {
            children.push(self.node());
        }
        self.write(kind, value, Some(&children))
    }
}
