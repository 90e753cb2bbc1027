//! Text boxes: their lines, and what opening and advancing one does.

use super::bytes::Bytes;

/// Something that a box does only while a tag test passes. A tag of 0 never passes.
#[derive(Clone, Copy)]
pub struct Conditional<T> {
    pub tag: i32,
    pub value: T,
}

pub struct TextBox {
    pub lines: [Vec<u8>; 8],
    /// Another box, or a negated script trigger.
    pub instead: Conditional<i32>,
    /// Another box, or a negated script trigger.
    pub after: Conditional<i32>,
    pub set_tags: Conditional<[i32; 2]>,
    pub battle: Conditional<i32>,
    /// A shop + 1, a negated inn price, or 0 for a free rest.
    pub shop: Conditional<i32>,
    /// The hero + 1 to add, swap in and unlock; negated, to remove, swap out and lock.
    pub heroes: Conditional<[i32; 3]>,
    pub money: Conditional<i32>,
    pub door: Conditional<i32>,
    /// The item + 1 to give; negated, to take.
    pub item: Conditional<i32>,
    pub menu: Conditional<i32>,
    /// The slots to delete, save in and load from.
    pub slots: Conditional<[i32; 3]>,
    pub choices: Option<[Choice; 2]>,
}

pub struct Choice {
    pub text: Vec<u8>,
    pub tag: i32,
}

impl TextBox {
    pub fn read(record: Bytes) -> Self {
        let padded = |offset: usize, length: usize| {
            let field = record.skip(offset).take(length);
            field[..field.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)].to_vec()
        };
        let conditions = record.skip(305);
        let pair =
            |tag: usize| Conditional { tag: conditions.word(tag), value: conditions.word(tag + 1) };
        Self {
            lines: std::array::from_fn(|line| padded(line * 38, 38)),
            instead: pair(0),
            set_tags: Conditional { tag: conditions.word(2), value: conditions.words(3) },
            battle: pair(5),
            shop: pair(7),
            heroes: Conditional {
                tag: conditions.word(9),
                value: [10, 19, 20].map(|word| conditions.word(word)),
            },
            after: pair(11),
            money: pair(13),
            door: pair(15),
            item: pair(17),
            menu: Conditional { tag: record.word(192), value: record.word(199) },
            slots: Conditional { tag: record.word(207), value: record.words(208) },
            choices: record.bit(174, 0).then(|| {
                [0, 1].map(|choice| Choice {
                    text: padded(349 + choice * 18, 15),
                    tag: record.word(182 + choice * 9),
                })
            }),
        }
    }
}
