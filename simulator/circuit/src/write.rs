//! Writes `circuit.data`, in the format of today's game.

use crate::read::{AUTOMATIC, PICTURE_BYTES, VERSION};
use crate::{Circuit, Component, ComponentKind, Header, Point, Wire};

const LONGEST_SEGMENT: u16 = (1 << 13) - 1;

impl Circuit {
    /// The circuit as a `circuit.data` of version 16.
    ///
    /// The format cuts a string or a list at 65,535 items. A stretch of wire that follows none of
    /// the eight directions gets a bend.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer(Vec::new());
        writer.header(&self.header);
        writer.i64(self.components.len() as i64);
        self.components.iter().for_each(|component| writer.component(component));
        writer.i64(self.wires.len() as i64);
        self.wires.iter().for_each(|wire| writer.wire(wire));
        let packed = snap::raw::Encoder::new().compress_vec(&writer.0);
        [vec![VERSION], packed.expect("a circuit is smaller than 4 GiB")].concat()
    }
}

struct Writer(Vec<u8>);

macro_rules! integers {
    ($($type:ident)*) => {$(
        fn $type(&mut self, value: $type) {
            self.0.extend(value.to_le_bytes());
        }
    )*};
}

impl Writer {
    integers!(u8 u16 i16 u32 u64 i64);

    fn point(&mut self, point: Point) {
        self.i16(point.x);
        self.i16(point.y);
    }

    fn list<T>(&mut self, items: &[T], write: fn(&mut Self, &T)) {
        let count = items.len().try_into().unwrap_or(u16::MAX);
        self.u16(count);
        items[..count.into()].iter().for_each(|item| write(self, item));
    }

    fn string(&mut self, text: &str) {
        self.list(text.as_bytes(), |writer, &byte| writer.u8(byte));
    }

    fn header(&mut self, header: &Header) {
        self.i64(header.id);
        self.u32(header.hub_id);
        self.i64(header.gate_score);
        self.i64(header.delay_score);
        self.u8(header.in_menu.into());
        self.u64(header.clock_speed);
        self.list(&header.dependencies, |writer, &id| writer.i64(id));
        self.string(&header.description);
        self.u8(header.sync_state);
        self.u16(0);
        self.list(&header.player_data, |writer, &byte| writer.u8(byte));
        self.string(&header.hub_description);
        if header.id != 0 {
            self.0.extend(header.picture.iter().chain(std::iter::repeat(&0)).take(PICTURE_BYTES));
        }
    }

    fn component(&mut self, component: &Component) {
        self.u16(component.kind.0);
        self.point(component.position);
        self.u8(component.rotation % 4);
        self.i64(component.id);
        self.string(&component.label);
        self.string(&component.text);
        self.list(&component.settings, |writer, &setting| writer.u64(setting));
        self.i64(component.memory_size);
        self.i16(component.panel_order);
        self.i64(component.width.unwrap_or(AUTOMATIC));
        self.u8(component.locked.into());
        component.cost.iter().for_each(|&cost| self.i64(cost));
        self.u8(component.little_endian.into());
        self.u8(component.initial_data as u8);
        self.list(&component.links, |writer, link| {
            writer.i64(link.target);
            writer.i64(link.inner);
            writer.string(&link.name);
            writer.i64(link.offset);
            writer.i64(link.width);
        });
        self.list(&component.programs, |writer, program| {
            writer.string(&program.level);
            writer.string(&program.path);
        });
        if component.kind == ComponentKind::CUSTOM {
            self.i64(component.custom_id);
            self.list(&component.static_values, |writer, &(id, value)| {
                writer.i64(id);
                writer.i64(value);
            });
        }
    }

    fn wire(&mut self, wire: &Wire) {
        self.u8(wire.colour);
        self.string(&wire.comment);
        let mut at = wire.points.first().copied().unwrap_or_default();
        self.point(at);
        for &to in &wire.points {
            loop {
                let (across, down) = (to.x.wrapping_sub(at.x), to.y.wrapping_sub(at.y));
                let (x, y) = (across.signum(), down.signum());
                let Some(direction) = Point::DIRECTIONS.iter().position(|&step| step == (x, y))
                else {
                    break;
                };
                let distances = [across, down].into_iter().filter(|&distance| distance != 0);
                let length = distances.map(i16::unsigned_abs).fold(LONGEST_SEGMENT, u16::min);
                self.u16((direction as u16) << 13 | length);
                at = at.plus(Point::new(x * length.cast_signed(), y * length.cast_signed()));
            }
        }
        self.u16(0);
    }
}
