//! Reads `circuit.data`, in format versions 7 to 16.

use crate::text::one_line;
use crate::{
    ChosenProgram, Circuit, Component, ComponentKind, Header, InitialData, Link, Point, ReadError,
    Wire, limits,
};

/// The version that today's game writes.
pub(crate) const VERSION: u8 = 16;
/// The first version of game 2.x.
pub(crate) const OLDEST: u8 = 7;
/// The saved width that means automatic.
pub(crate) const AUTOMATIC: i64 = i64::MIN;
pub(crate) const PICTURE_BYTES: usize = 512;

type Result<T> = std::result::Result<T, ReadError>;

impl Circuit {
    /// Reads a `circuit.data`, which must end where its last wire does. Every label, comment and
    /// other text becomes one line with no control characters, so it is safe to show anywhere.
    pub fn from_bytes(file: &[u8]) -> Result<Circuit> {
        let (version, bytes) = unpack(file, OLDEST)?;
        let mut reader = Reader { version, rest: &bytes };
        let header = reader.header()?;
        let components = reader.records("components", limits::COMPONENTS, Reader::component)?;
        let wires = reader.records("wires", limits::WIRES, Reader::wire)?;
        if !reader.rest.is_empty() {
            return Err(damaged(format!("{} bytes follow its last wire", reader.rest.len())));
        }
        Ok(Circuit { header, components, wires })
    }

    /// The circuit id of a `circuit.data`, without reading its components. The last format of game
    /// 0.x has it too.
    pub fn id_of(file: &[u8]) -> Result<i64> {
        let (version, bytes) = unpack(file, OLDEST - 1)?;
        Reader { version, rest: &bytes }.i64()
    }
}

fn damaged(how: impl Into<String>) -> ReadError {
    ReadError::Damaged(how.into())
}

fn unpack(file: &[u8], oldest: u8) -> Result<(u8, Vec<u8>)> {
    let (&version, packed) = file.split_first().ok_or_else(|| damaged("it is empty"))?;
    let broken = |_| damaged("it cannot be unpacked");
    let length = match version {
        _ if version < oldest => return Err(ReadError::OldGame(version)),
        49.. => return Err(ReadError::NotACircuit),
        _ => snap::raw::decompress_len(packed).map_err(broken),
    };
    let bytes = length.and_then(|length| match length > limits::FILE_BYTES {
        true => Err(ReadError::TooLarge),
        false => snap::raw::Decoder::new().decompress_vec(packed).map_err(broken),
    });
    match bytes {
        Ok(_) if version > VERSION => Err(ReadError::NewerGame(version)),
        // Text begins with such bytes too.
        Err(_) if version >= b' ' => Err(ReadError::NotACircuit),
        Err(_) if version > VERSION => Err(ReadError::NewerGame(version)),
        _ => Ok((version, bytes?)),
    }
}

struct Reader<'a> {
    version: u8,
    rest: &'a [u8],
}

macro_rules! integers {
    ($($type:ident)*) => {$(
        fn $type(&mut self) -> Result<$type> {
            let mut bytes = [0; size_of::<$type>()];
            bytes.copy_from_slice(self.take(size_of::<$type>())?);
            Ok($type::from_le_bytes(bytes))
        }
    )*};
}

impl<'a> Reader<'a> {
    integers!(u8 u16 i16 u32 u64 i64);

    fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..length).ok_or_else(|| damaged("it ends too soon"))
    }

    fn flag(&mut self) -> Result<bool> {
        Ok(self.u8()? != 0)
    }

    fn point(&mut self) -> Result<Point> {
        Ok(Point::new(self.i16()?, self.i16()?))
    }

    fn string(&mut self) -> Result<String> {
        let length = self.u16()?;
        Ok(one_line(&String::from_utf8_lossy(self.take(length.into())?)))
    }

    fn pair(&mut self) -> Result<(i64, i64)> {
        Ok((self.i64()?, self.i64()?))
    }

    fn list<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.u16()?).map(|_| item(self)).collect()
    }

    fn records<T>(
        &mut self,
        name: &str,
        limit: usize,
        record: fn(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let count = self.u64()?;
        if count > limit as u64 {
            return Err(damaged(format!("it claims {count} {name}, past the limit of {limit}")));
        }
        (0..count).map(|_| record(self)).collect()
    }

    /// A field that files have from this version on.
    fn since<T: Default>(&mut self, version: u8, field: fn(&mut Self) -> Result<T>) -> Result<T> {
        if self.version >= version { field(self) } else { Ok(T::default()) }
    }

    fn header(&mut self) -> Result<Header> {
        let mut header = Header {
            id: self.i64()?,
            hub_id: self.u32()?,
            gate_score: self.i64()?,
            delay_score: self.i64()?,
            in_menu: self.flag()?,
            clock_speed: self.u64()?,
            dependencies: self.list(Self::i64)?,
            description: self.string()?,
            ..Header::default()
        };
        if self.version <= 11 {
            let _camera = self.point()?;
        }
        header.sync_state = self.u8()?;
        let _unused = self.u16()?;
        header.player_data = self.list(Self::u8)?;
        header.hub_description = self.string()?;
        if self.version >= 13 && header.id != 0 {
            header.picture = self.take(PICTURE_BYTES)?.to_vec();
        }
        Ok(header)
    }

    fn component(&mut self) -> Result<Component> {
        let mut component = Component {
            kind: ComponentKind(self.u16()?),
            position: self.point()?,
            rotation: self.u8()?,
            id: self.i64()?,
            label: self.string()?,
            ..Component::default()
        };
        let (kind, position) = (component.kind, component.position);
        let impossible = |what| damaged(format!("the {kind} at {position} has an unknown {what}"));
        if component.rotation > 3 {
            return Err(impossible("rotation"));
        }
        if self.version == 11 {
            let _unused = self.string()?;
        }
        component.text = self.since(15, Self::string)?;
        if self.version < 15 && matches!(kind.0, 46 | 87 | 94 | 101) {
            component.text = std::mem::take(&mut component.label);
        }
        component.settings = self.list(Self::u64)?;
        let memory_size = self.i64()?;
        component.memory_size = if self.version >= 12 { memory_size } else { 0 };
        component.panel_order = self.i16()?;
        component.width = Some(self.i64()?).filter(|&width| width != AUTOMATIC);
        if self.version == 7 {
            let _unused = self.i64()?;
        }
        component.locked = self.since(12, Self::flag)?;
        component.cost = self.since(14, Self::pair)?.into();
        component.little_endian = self.since(12, Self::flag)?;
        let initial_data = InitialData::ALL.get(usize::from(self.since(12, Self::u8)?));
        component.initial_data = *initial_data.ok_or_else(|| impossible("source of data"))?;
        component.links = self.since(8, Self::links)?;
        component.programs = self.since(9, Self::programs)?;
        if kind == ComponentKind::CUSTOM {
            component.custom_id = self.i64()?;
            component.static_values = self.list(Self::pair)?;
        }
        match (self.version, kind.0) {
            (7, 78) => _ = self.list(Self::pair)?,
            (7, 50 | 82 | 83 | 88 | 90 | 91) => {
                component.programs = self.programs()?;
                component.links = self.links()?;
            }
            (8, 50) => component.programs = self.programs()?,
            _ => {}
        }
        Ok(component)
    }

    fn links(&mut self) -> Result<Vec<Link>> {
        self.list(|reader| {
            Ok(Link {
                target: reader.i64()?,
                inner: reader.i64()?,
                name: reader.string()?,
                offset: reader.since(10, Self::i64)?,
                width: reader.since(11, Self::i64)?,
            })
        })
    }

    fn programs(&mut self) -> Result<Vec<ChosenProgram>> {
        self.list(|reader| Ok(ChosenProgram { level: reader.string()?, path: reader.string()? }))
    }

    fn wire(&mut self) -> Result<Wire> {
        /// In place of a first segment, up to version 12: the far end follows.
        const LEAP: u8 = 0x20;
        let (colour, comment, mut at) = (self.u8()?, self.string()?, self.point()?);
        let mut wire = Wire { colour, comment, points: [at][..].into() };
        if self.version <= 12 && self.rest.first() == Some(&LEAP) {
            self.u8()?;
            wire.points.push(self.point()?);
            return Ok(wire);
        }
        loop {
            let (segment, bits) =
                if self.version <= 12 { (self.u8()?.into(), 5) } else { (self.u16()?, 13) };
            let (x, y) = Point::DIRECTIONS[usize::from(segment >> bits)];
            let length = (segment % (1 << bits)).cast_signed();
            if length == 0 {
                return Ok(wire);
            }
            at = at.plus(Point::new(x * length, y * length));
            wire.points.push(at);
        }
    }
}
