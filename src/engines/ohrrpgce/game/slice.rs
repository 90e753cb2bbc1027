//! A slice, the game's on-screen object, as the data that scripts keep in it.

use std::ops::{Index, IndexMut};

use super::bytes::At;
use super::colors::{BoxStyle, Colors};
use super::extra::Extra;
use super::point::Point;
use super::reload::Node;

/// In the order that scripts number them, from 1.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shape {
    Special = 1,
    Container,
    Rectangle,
    Sprite,
    Text,
    Map,
    Grid,
    Ellipse,
    Scroll,
    Select,
    Panel,
    Layout,
    Line,
}

/// A number that a slice holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Property {
    X,
    Y,
    Width,
    Height,
    Lookup,
    Visible,
    Paused,
    Clip,
    Fill,
    FillMode,
    Template,
    AlignX,
    AlignY,
    AnchorX,
    AnchorY,
    PadTop,
    PadLeft,
    PadRight,
    PadBottom,
    SortOrder,
    AutoSort,
    VelocityX,
    VelocityY,
    VelocityTicksX,
    VelocityTicksY,
    TargetX,
    TargetY,
    TargetTicks,
    DissolveTicks,
    SpriteType,
    SpriteSet,
    Palette,
    Frame,
    FlipX,
    FlipY,
    Transparent,
    Color,
    Background,
    Wrap,
    Outline,
    Rows,
    Columns,
    Selected,
    Vertical,
    Primary,
    Percent,
    Pixels,
    Style,
    /// The style whose border a rectangle has, or -1 for a line, or -2 for none.
    Border,
    /// A picture that takes the place of that border, or -1.
    RawBorder,
    Translucency,
    Fuzziness,
    FuzzZoom,
    FuzzIsStill,
    Blends,
    BlendMode,
    Opacity,
    Gap,
}

pub const NO_STYLE: i32 = -1;

/// The names under which a collection stores properties.
const STORED_NUMBERS: &[(&str, Property)] = {
    use Property::*;
    &[
        ("x", X),
        ("y", Y),
        ("w", Width),
        ("h", Height),
        ("lookup", Lookup),
        ("fillmode", FillMode),
        ("alignh", AlignX),
        ("alignv", AlignY),
        ("anchorh", AnchorX),
        ("anchorv", AnchorY),
        ("padt", PadTop),
        ("padl", PadLeft),
        ("padr", PadRight),
        ("padb", PadBottom),
        ("sort", SortOrder),
        ("autosort", AutoSort),
        ("vx", VelocityX),
        ("vy", VelocityY),
        ("vtickx", VelocityTicksX),
        ("vticky", VelocityTicksY),
        ("tx", TargetX),
        ("ty", TargetY),
        ("ttick", TargetTicks),
        ("sprtype", SpriteType),
        ("rec", SpriteSet),
        ("pal", Palette),
        ("frame", Frame),
        ("col", Color),
        ("fg", Color),
        ("bordercol", Color),
        ("bgcol", Background),
        ("bg", Background),
        ("fillcol", Background),
        ("rows", Rows),
        ("cols", Columns),
        ("index", Selected),
        ("primary", Primary),
        ("pixels", Pixels),
        ("padding", Gap),
        ("style", Style),
        ("border", Border),
        ("raw_box_border", RawBorder),
        ("trans", Translucency),
        ("fuzzfactor", Fuzziness),
        ("fz_zoom", FuzzZoom),
        ("blend_mode", BlendMode),
    ]
};

const STORED_FLAGS: &[(&str, Property)] = {
    use Property::*;
    &[
        ("vis", Visible),
        ("paused", Paused),
        ("clip", Clip),
        ("fill", Fill),
        ("template", Template),
        ("fliph", FlipX),
        ("flipv", FlipY),
        ("trans", Transparent),
        ("wrap", Wrap),
        ("outline", Outline),
        ("vertical", Vertical),
        ("fz_stationary", FuzzIsStill),
        ("blend", Blends),
    ]
};

/// The usual size of each type of sprite. Pictures are not read, so one that was resized in the editor is taken to have it too.
const SPRITE_SIZES: [(i32, i32); 10] = [
    (32, 40),
    (34, 34),
    (50, 50),
    (80, 80),
    (20, 20),
    (24, 24),
    (50, 50),
    (16, 16),
    (50, 50),
    (320, 200),
];
const LETTER: Point = Point::new(8, 10);

#[derive(Clone, Hash)]
pub struct Slice {
    pub shape: Shape,
    properties: [i32; Property::Gap as usize + 1],
    pub text: Vec<u8>,
    pub extra: Extra,
}

impl Index<Property> for Slice {
    type Output = i32;
    fn index(&self, property: Property) -> &i32 {
        &self.properties[property as usize]
    }
}

impl IndexMut<Property> for Slice {
    fn index_mut(&mut self, property: Property) -> &mut i32 {
        &mut self.properties[property as usize]
    }
}

impl Slice {
    pub fn new(shape: Shape) -> Self {
        use Property::*;
        let blank = Self {
            shape,
            properties: [0; Gap as usize + 1],
            text: Vec::new(),
            extra: Extra::default(),
        };
        blank.with(&[
            (Visible, 1),
            (Palette, -1),
            (Transparent, 1),
            (Rows, 1),
            (Columns, 1),
            (Percent, 50),
            (Style, NO_STYLE),
            (Border, -1),
            (RawBorder, -1),
            (Fuzziness, 50),
            (FuzzZoom, 1),
            (Opacity, 100),
        ])
    }

    pub fn with(mut self, properties: &[(Property, i32)]) -> Self {
        for &(property, value) in properties {
            self[property] = value;
        }
        self
    }

    pub fn pair(&self, x: Property, y: Property) -> Point {
        Point::new(self[x], self[y])
    }

    pub fn size(&self) -> Point {
        self.pair(Property::Width, Property::Height)
    }

    pub fn is_moving(&self) -> bool {
        self.pair(Property::VelocityX, Property::VelocityY) != Point::ZERO
            || self[Property::TargetTicks] > 0
    }

    /// Gives a sprite the size of its picture, and a text that of its lines.
    pub fn fit(&mut self) {
        let size = match self.shape {
            Shape::Sprite => SPRITE_SIZES.at(self[Property::SpriteType]).copied(),
            Shape::Text => Some(self.text_size()),
            _ => None,
        };
        if let Some(size) = size {
            (self[Property::Width], self[Property::Height]) = size;
        }
    }

    /// Gives a rectangle the colours and the border of its style, if it has one.
    pub fn take_style(&mut self, colors: &Colors) {
        use Property::*;
        if let (Shape::Rectangle, Some(style)) = (self.shape, colors.boxes.at(self[Style])) {
            let BoxStyle { background, edge, .. } = style.unwrap_or_default();
            (self[Background], self[Color]) = (background, edge);
            (self[Border], self[RawBorder]) = (self[Style], -1);
        }
    }

    /// The size of the parts that can grow.
    pub fn bytes(&self) -> usize {
        self.text.len() + self.extra.bytes()
    }

    fn text_size(&self) -> (i32, i32) {
        let lines = self.text.split(|&byte| byte == b'\n');
        if self[Property::Wrap] == 0 {
            let longest = lines.clone().map(<[u8]>::len).max().unwrap_or(0);
            return (longest as i32 * LETTER.x, lines.count() as i32 * LETTER.y);
        }
        let columns = (self[Property::Width] / LETTER.x).max(1) as usize;
        let mut rows = 0;
        for mut line in lines {
            while line.len() > columns {
                let space = line[..=columns].iter().rposition(|&byte| byte == b' ');
                line = &line[space.map_or(columns, |space| space + 1)..];
                rows += 1;
            }
            rows += 1;
        }
        (self[Property::Width], rows * LETTER.y)
    }

    fn read(node: &Node) -> Self {
        let mut slice = Self::new(match node.child("type").text() {
            b"Rectangle" => Shape::Rectangle,
            b"Sprite" => Shape::Sprite,
            b"Text" => Shape::Text,
            b"Grid" => Shape::Grid,
            b"Ellipse" => Shape::Ellipse,
            b"Scroll" => Shape::Scroll,
            b"Select" => Shape::Select,
            b"Panel" => Shape::Panel,
            b"Layout" => Shape::Layout,
            b"Line" => Shape::Line,
            _ => Shape::Container,
        });
        slice[Property::Visible] = 0;
        for &(name, property) in STORED_NUMBERS {
            slice[property] = node.child(name).integer_or(slice[property]);
        }
        for &(name, property) in STORED_FLAGS {
            slice[property] = (node.child(name).integer_or(slice[property]) != 0).into();
        }
        for (name, property) in [("percent", Property::Percent), ("opacity", Property::Opacity)] {
            let share = node.child(name).float_or(f64::from(slice[property]) / 100.0);
            slice[property] = (share * 100.0).round() as i32;
        }
        slice.text = node.child("s").text().to_vec();
        slice.extra = match node.has("extra") {
            true => Extra::read(node.child("extra")),
            false => Extra::from_values(
                &["extra0", "extra1", "extra2"].map(|name| node.child(name).integer()),
            ),
        };
        slice
    }
}

/// A tree of slices, parents first. Each has the index of its parent, except the root.
pub type Collection = Vec<(Option<usize>, Slice)>;

pub fn read_collection(root: &Node) -> Collection {
    let mut collection = Collection::new();
    let mut pending = vec![(None, root)];
    while let Some((parent, node)) = pending.pop() {
        pending.extend(
            node.child("children")
                .children
                .iter()
                .rev()
                .map(|child| (Some(collection.len()), child)),
        );
        collection.push((parent, Slice::read(node)));
    }
    collection
}
