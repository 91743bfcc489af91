//! The structs that a shader does not declare.

use base::Name;
use ir::{Module, Placement, Scalar, Type};

use super::{ABSTRACT_FLOAT, ABSTRACT_INT, Facts, Origin, Struct, Ty, Types};

/// The first three are what a built-in function returns for an argument of the given type, and have no name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Record {
    Frexp(Ty),
    Modf(Ty),
    CompareExchange(Ty),
    RayDesc,
    RayIntersection,
}

impl Record {
    /// The type that an automatic conversion of the struct would change.
    pub fn argument(&mut self) -> Option<&mut Ty> {
        match self {
            Self::Frexp(ty) | Self::Modf(ty) => Some(ty),
            _ => None,
        }
    }

    fn name(self) -> Name {
        match self {
            Self::Frexp(ty) => format!("frexp_result_{}", ty.numeric()).into(),
            Self::Modf(ty) => format!("modf_result_{}", ty.numeric()).into(),
            Self::CompareExchange(ty) => format!("exchange_result_{}", ty.numeric()).into(),
            Self::RayDesc => "RayDesc".into(),
            Self::RayIntersection => "RayIntersection".into(),
        }
    }

    fn members(self) -> Vec<(&'static str, Ty)> {
        let floats = |columns, rows| Ty::Numeric(Type::matrix(Scalar::F32, columns, rows));
        match self {
            Self::Frexp(ty) => {
                let exponent = if ty.leaf() == Some(ABSTRACT_FLOAT) {
                    ABSTRACT_INT
                } else {
                    Scalar::I32.into()
                };
                vec![("fract", ty), ("exp", exponent.shaped(ty.numeric()))]
            }
            Self::Modf(ty) => vec![("fract", ty), ("whole", ty)],
            Self::CompareExchange(ty) => vec![("old_value", ty), ("exchanged", Ty::BOOL)],
            Self::RayDesc => vec![
                ("flags", Ty::U32),
                ("cull_mask", Ty::U32),
                ("tmin", Ty::F32),
                ("tmax", Ty::F32),
                ("origin", floats(1, 3)),
                ("dir", floats(1, 3)),
            ],
            Self::RayIntersection => vec![
                ("kind", Ty::U32),
                ("t", Ty::F32),
                ("instance_custom_data", Ty::U32),
                ("instance_index", Ty::U32),
                ("sbt_record_offset", Ty::U32),
                ("geometry_index", Ty::U32),
                ("primitive_index", Ty::U32),
                ("barycentrics", floats(1, 2)),
                ("front_face", Ty::BOOL),
                ("object_to_world", floats(4, 3)),
                ("world_to_object", floats(4, 3)),
            ],
        }
    }
}

impl Types {
    pub fn record(&mut self, module: &mut Module, record: Record) -> Ty {
        if let Some(&ty) = self.known_records.get(&record) {
            return ty;
        }
        let mut facts = Facts::empty_struct();
        let (mut members, mut lowered) = (Vec::new(), Vec::new());
        for (name, ty) in record.members() {
            facts.add_member(&self.facts(ty), Placement::default());
            members.push(ty);
            lowered.push(ir::Member::new(name, ty.numeric()));
        }
        let name = record.name();
        facts.size = facts.size.next_multiple_of(facts.alignment.into());
        facts.ir =
            module
                .types
                .add_struct(ir::StructData { name: name.clone(), members: lowered, ..Default::default() });
        let data = Struct { name, members, indices: Default::default(), origin: Origin::BuiltIn(record), facts };
        let ty = Ty::Struct(self.structs.push(data));
        self.known_records.insert(record, ty);
        ty
    }
}
