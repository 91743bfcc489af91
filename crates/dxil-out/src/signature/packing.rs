//! Gives each element of a signature its rows and columns.
//!
//! Stages link by those, so this must do just what DXC does: in the order of declaration, each element goes into the
//! first place that fits it. The place of an element then does not depend on those after it.

use base::{Diagnostic, Result};

use super::{Element, Packing};

const ROWS: u32 = 32;

/// A vertex's attributes each start a row.
pub fn stack(elements: &mut [Element]) -> Result<()> {
    let mut row = 0u32;
    for element in elements {
        element.place = Some((row, 0));
        row = row.saturating_add(element.rows);
        if row > ROWS {
            return Err(no_room(element));
        }
    }
    Ok(())
}

pub fn pack(elements: &mut [Element]) -> Result<()> {
    let mut streams: [Stream; 4] = Default::default();
    for element in elements {
        let Some(stream) = streams.get_mut(element.stream as usize) else {
            return Err(Diagnostic::error(element.span, "Direct3D has only four streams"));
        };
        let request = Request::of(element);
        let place = match element.packing {
            Packing::Apart => continue,
            Packing::Target => Some((element.index, 0)),
            Packing::Distance => stream.place_distance(request),
            // The levels stand at the right, so that other values fit beside them.
            Packing::Level if element.rows > 1 => stream.grid.place(request, ROWS, 3),
            _ => stream.grid.place(request, ROWS, 0),
        };
        element.place = Some(place.ok_or_else(|| no_room(element))?);
    }
    Ok(())
}

fn no_room(element: &Element) -> Diagnostic {
    let limit = if element.packing == Packing::Distance {
        "two vectors of distances"
    } else {
        "32 vectors"
    };
    Diagnostic::error(
        element.span,
        format!("`{}` does not fit in the {limit} that a signature has", element.semantic),
    )
}

#[derive(Default)]
struct Stream {
    grid: Grid,
    /// The distances are packed by themselves, and each of their rows then takes a whole row of the signature.
    distances: Grid,
    distance_rows: Vec<u32>,
}

impl Stream {
    fn place_distance(&mut self, request: Request) -> Option<(u32, u32)> {
        let (row, column) = self.distances.place(request, 2, 0)?;
        let missing = (row + request.rows).saturating_sub(self.distance_rows.len() as u32);
        if missing > 0 {
            let (first, _) = self.grid.place(Request { rows: missing, columns: 4, ..request }, ROWS, 0)?;
            self.distance_rows.extend(first..first + missing);
        }
        let first = self.distance_rows[row as usize];
        let is_together = request.rows == 1 || self.distance_rows[1] == first + 1;
        is_together.then_some((first, column))
    }
}

#[derive(Clone, Copy)]
struct Request {
    packing: Packing,
    interpolation: u8,
    is_narrow: bool,
    rows: u32,
    columns: u32,
}

/// Whether an array goes on from a row to the one before it, and to the one after.
const UP: u8 = 1;
const DOWN: u8 = 2;

impl Request {
    fn of(element: &Element) -> Self {
        let &Element { packing, interpolation, rows, columns, .. } = element;
        Self { packing, interpolation, is_narrow: element.scalar.bits() == 16 && !element.is_minimum, rows, columns }
    }

    fn links(self, row: u32) -> u8 {
        (if row > 0 { UP } else { 0 }) | if row + 1 < self.rows { DOWN } else { 0 }
    }

    /// In a row, these never go down from left to right.
    fn rank(self) -> Packing {
        if matches!(self.packing, Packing::Distance | Packing::Level) {
            Packing::System
        } else {
            self.packing
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Row {
    /// The rank of what each column holds.
    cells: [Option<Packing>; 4],
    /// The interpolation and the narrowness that all of it shares.
    kind: Option<(u8, bool)>,
    links: u8,
    /// Whether a system value keeps further arrays from running through it.
    is_fixed: bool,
}

impl Row {
    fn admits(&self, request: Request, links: u8, column: u32) -> bool {
        let links_agree = match request.packing {
            Packing::System | Packing::Generated => self.links == 0,
            Packing::Level if self.links & !links != 0 => false,
            _ => !self.is_fixed || links & !self.links == 0,
        };
        let (left, rest) = self.cells.split_at(column as usize);
        let (own, right) = rest.split_at(request.columns as usize);
        links_agree
            && self.kind.is_none_or(|kind| kind == (request.interpolation, request.is_narrow))
            && own.iter().all(Option::is_none)
            && left.iter().flatten().all(|&rank| rank <= request.rank())
            && right.iter().flatten().all(|&rank| rank >= request.rank())
    }
}

#[derive(Default)]
struct Grid([Row; ROWS as usize]);

impl Grid {
    /// Takes the first place that fits within so many `rows`, and from `first_column` on.
    fn place(&mut self, request: Request, rows: u32, first_column: u32) -> Option<(u32, u32)> {
        let last_row = rows.checked_sub(request.rows)?;
        let mut places =
            (0..=last_row).flat_map(|row| (first_column..=4 - request.columns).map(move |column| (row, column)));
        let (first, column) = places.find(|&(first, column)| {
            (0..request.rows).all(|row| self.0[(first + row) as usize].admits(request, request.links(row), column))
        })?;
        for (index, row) in (0..request.rows).zip(&mut self.0[first as usize..]) {
            row.cells[column as usize..][..request.columns as usize].fill(Some(request.rank()));
            row.kind = Some((request.interpolation, request.is_narrow));
            row.links |= request.links(index);
            row.is_fixed |= matches!(request.packing, Packing::System | Packing::Generated | Packing::Level);
        }
        Some((first, column))
    }
}
