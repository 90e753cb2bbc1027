//! Master palettes, each with the colours that the game's own screens and boxes take from it.

use self::StandIn::{Like, Near};
use super::bytes::{Bytes, count};
use super::lumps::Lumps;
use super::reload::Node;
use crate::Result;

/// `uicolors.bin` has only the first of these.
pub const UI_COLORS: usize = 54;
const OLD_UI_COLORS: usize = 18;
const BOX_STYLES: usize = 15;
const PALETTE_BYTES: usize = 768;
/// A colour that is no nearer than this to any in the palette gets the first.
const DISTANCE_MAX: i128 = 1_000_000;

/// What stands in for a colour that a file is too old to have: another of the game's own, or the nearest in the palette.
#[derive(Clone, Copy)]
enum StandIn {
    Like(usize),
    Near(u32),
}

#[rustfmt::skip]
const NEWER_UI_COLORS: [StandIn; UI_COLORS - OLD_UI_COLORS] = [
    // Special menu items, then the item screen.
    Like(5), Like(3), Like(4),
    Like(13), Like(1), Like(16), Like(1), Like(2), Like(18), Like(4), Like(4),
    Like(6), Like(6), Like(19), Like(19), Like(8), Like(8), Like(7), Like(8),
    // What the mouse is over, then numbers in battle.
    Near(0x8c8c8c), Like(13), Like(13), Near(0xff5757), Like(13), Like(13),
    // Fades, then the MP bar.
    Near(0), Near(0), Near(0xff0000), Near(0), Near(0), Near(0x000050), Near(0xf0f0f0), Near(0), Near(0),
    Near(0x00e0e0), Near(0x80ffff),
];

pub type Rgb = [u8; 3];

#[derive(Clone, Copy, Default)]
pub struct BoxStyle {
    pub background: i32,
    pub edge: i32,
    /// The picture for its border, or -1 for a line.
    pub border: i32,
}

/// The oldest files store only the palette, and the rest is then `None`.
#[derive(Clone)]
pub struct Colors {
    pub master: [Rgb; 256],
    pub ui: [Option<i32>; UI_COLORS],
    pub boxes: [Option<BoxStyle>; BOX_STYLES],
}

/// A level from 0 to 63, as the oldest files and commands have them.
pub fn from_six_bits(level: i32) -> u8 {
    if level <= 0 { 0 } else { level.min(63) as u8 * 4 + 3 }
}

impl Colors {
    /// Gives at least one.
    pub fn read_all(lumps: &mut Lumps, wanted: usize, ui_record_bytes: usize) -> Result<Vec<Self>> {
        let palettes = lumps.read("palettes.bin")?;
        let [header, size] = Bytes(&palettes).words(0).map(count);
        let records = Bytes(&palettes).skip(header).records(size.max(PALETTE_BYTES)).take(wanted);
        let mut all: Vec<_> = records.map(|record| Self::new(|at| record.byte(at))).collect();
        if all.is_empty() {
            let only = lumps.read("*.mas")?;
            all.push(Self::new(|at| from_six_bits(Bytes(&only).skip(7).word(at))));
        }
        let old = lumps.read("uicolors.bin")?;
        for (colors, record) in all.iter_mut().zip(Bytes(&old).records(ui_record_bytes)) {
            colors.take_record(record);
        }
        lumps.document("general.reld", |root| {
            for node in root.child("uicolors").all("forpalette") {
                if let Some(colors) = all.get_mut(node.integer() as usize) {
                    colors.take_node(node);
                }
            }
        })?;
        all.iter_mut().for_each(Self::fill_in_newer);
        Ok(all)
    }

    /// The place in the palette, from `first` on, that looks most like a colour.
    pub fn nearest(&self, wanted: [i32; 3], first: usize) -> i32 {
        let colors = (0..).zip(self.master).skip(first);
        let nearest = colors.map(|(index, color)| (distance(wanted, color), index)).min();
        nearest.filter(|(distance, _)| *distance < DISTANCE_MAX).map_or(0, |(_, index)| index)
    }

    fn fill_in_newer(&mut self) {
        for (index, stand_in) in (OLD_UI_COLORS..).zip(NEWER_UI_COLORS) {
            self.ui[index] = self.ui[index].or_else(|| match stand_in {
                Like(other) => self.ui[other],
                Near(color) => {
                    let [_, color @ ..] = color.to_be_bytes();
                    Some(self.nearest(color.map(i32::from), 0))
                }
            });
        }
    }

    fn new(level: impl Fn(usize) -> u8) -> Self {
        let master = std::array::from_fn(|index| [0, 1, 2].map(|part| level(index * 3 + part)));
        Self { master, ui: [None; UI_COLORS], boxes: [None; BOX_STYLES] }
    }

    fn take_record(&mut self, record: Bytes) {
        self.ui[..OLD_UI_COLORS].copy_from_slice(&record.words::<OLD_UI_COLORS>(0).map(Some));
        self.boxes = std::array::from_fn(|style| {
            let [background, edge] = record.words(OLD_UI_COLORS + style * 2);
            let border = record.word(OLD_UI_COLORS + BOX_STYLES * 2 + style) - 1;
            Some(BoxStyle { background, edge, border })
        });
    }

    fn take_node(&mut self, node: &Node) {
        for entry in node.all("uilook") {
            if let Some(color) = self.ui.get_mut(entry.integer() as usize) {
                *color = Some(entry.child("col").integer());
            }
        }
        for entry in node.all("boxlook") {
            if let Some(style) = self.boxes.get_mut(entry.integer() as usize) {
                let [background, edge, border] =
                    ["bgcol", "edgecol", "border"].map(|name| entry.child(name).integer());
                *style = Some(BoxStyle { background, edge, border: border.saturating_sub(1) });
            }
        }
    }
}

/// The "redmean" approximation of how unlike two colours look. The first may be out of range.
fn distance(wanted: [i32; 3], color: Rgb) -> i128 {
    let [red, green, blue] =
        [0, 1, 2].map(|part| (i128::from(wanted[part]) - i128::from(color[part])).pow(2));
    let mean = (i128::from(wanted[0].clamp(0, 255)) + i128::from(color[0])) / 2;
    (512 + mean) * red / 256 + 4 * green + (767 - mean) * blue / 256
}
