//! What a unit's arrival in a cell offers to the tags on the map.

use super::super::events::{CROSSES_COLUMN, CROSSES_ROW, ENTERED, ZONE_ENTRY};
use super::super::program::{Cell, Program};
use super::{Game, Offer, Turn};
use crate::Result;

impl Game {
    /// The living tag on one of the program's tagged cells.
    pub fn tag_in_cell(&self, program: &Program, index: usize) -> Option<usize> {
        let shared = program.tags[program.cells[index].1].shared;
        shared.filter(|&tag| !self.cleared_cells[index] && !self.tags[tag].is_dead)
    }
}

impl Turn<'_> {
    /// A unit of `house` ends a move. It is `object`, if the model tracks it.
    pub(super) fn arrive(&mut self, cell: Cell, house: usize, object: Option<usize>) -> Result<()> {
        let offer = |event| Offer {
            event,
            object,
            house: Some(house),
            cell: Some(cell),
            ..Offer::default()
        };
        self.offer_to_cell(cell, &offer(ENTERED))?;
        // After walking a row, the game tests the row's last cell for a column, not this one.
        if !self.offer_along(&offer(CROSSES_ROW), |other| other.1 == cell.1)? {
            self.offer_along(&offer(CROSSES_COLUMN), |other| other.0 == cell.0)?;
        }
        self.enter_zone(cell, &offer(ZONE_ENTRY))
    }

    pub(super) fn offer_to_cell(&mut self, cell: Cell, offer: &Offer) -> Result<()> {
        let index = self.program.cell_index(cell);
        if let Some(tag) = index.and_then(|index| self.game.tag_in_cell(self.program, index)) {
            self.offer(tag, offer)?;
        }
        Ok(())
    }

    /// Offers a crossing once for each cell of a line that watches for it. Gives whether the map
    /// has such a line here.
    fn offer_along(&mut self, offer: &Offer, is_on_line: impl Fn(Cell) -> bool) -> Result<bool> {
        let (program, mut has_line) = (self.program, false);
        for &(cell, tag) in &program.cells {
            if is_on_line(cell) && program.tag_waits_on(tag, offer.event) {
                has_line = true;
                self.offer_to_cell(cell, offer)?;
            }
        }
        Ok(has_line)
    }

    /// The terrain is not read, so a zone is known only by the tag on one of its cells.
    pub(super) fn enter_zone(&mut self, cell: Cell, offer: &Offer) -> Result<()> {
        let program = self.program;
        let tag =
            program.cell_index(cell).and_then(|index| program.tags[program.cells[index].1].shared);
        if let Some(tag) = tag.filter(|tag| program.layout.zone.contains(tag)) {
            self.offer(tag, offer)?;
        }
        Ok(())
    }
}
