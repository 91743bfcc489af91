//! Structs for the host that lie exactly as a shader's buffers do, with that asserted when they are compiled.
//!
//! Vectors and matrices become arrays, widened to their strides. All padding is spelt out. An array that is sized at run
//! time is left out of its struct, and a comment gives its offset and element.

use base::{Diagnostic, HashMap, HashSet, Result, Span};
use ir::{Layout, LayoutData, MatrixOrder, Module, Scalar, Type, TypeData};

use super::host_language::{HostLanguage, HostStruct, HostType};
use super::sizes;

pub fn host_structs(module: &mut Module, language: HostLanguage) -> Result<String> {
    let declared_sizes = sizes::declared_sizes(module)?;
    let module = &*module;
    let mut writer =
        Writer { module, language, out: String::new(), structs: HashMap::default(), taken: language.type_names() };
    for global in module.globals.handles() {
        let pointer = module.pointer_of(global);
        let Some(layout) = pointer.layout else { continue };
        let (ty, layout) = (module.types.innermost(pointer.pointee), module.layouts.one_buffer(layout));
        let size = if sizes::is_open_ended(module, ty) || module.types.as_struct(ty).is_none() {
            None
        } else {
            let alignment = sizes::natural_alignment(module, ty).max(writer.alignment(ty));
            declared_sizes[global].or(module.extent(ty, layout).checked_next_multiple_of(alignment))
        };
        writer.host_type(ty, layout, size)?;
    }
    Ok(language.file(writer.out))
}

struct Writer<'a> {
    module: &'a Module,
    language: HostLanguage,
    out: String,
    /// By type, layout and size.
    structs: HashMap<(Type, Layout, u32), String>,
    taken: HashSet<String>,
}

impl Writer<'_> {
    /// `stride` is the room that the value must fill, as an element.
    fn host_type(&mut self, ty: Type, layout: Layout, stride: Option<u32>) -> Result<HostType> {
        let module = self.module;
        let count = |own: u32, part: u32| stride.map_or(own, |stride| stride / part.max(1));
        let made = match (&module.layouts[layout], module.types.get(ty)) {
            (&LayoutData::Array { stride, element: layout }, TypeData::Array { element, .. }) => {
                let length = count(module.part_count(ty).unwrap_or(0), stride);
                self.host_type(element, layout, Some(stride))?.repeated(length)
            }
            (&LayoutData::Matrix { stride, order }, _) => {
                let (vectors, lanes) = if order == MatrixOrder::RowMajor {
                    (ty.lanes(), ty.columns())
                } else {
                    (ty.columns(), ty.lanes())
                };
                self.host_type(ty.with_lanes(lanes), Layout::PLAIN, Some(stride))?
                    .repeated(count(vectors, stride))
            }
            (_, TypeData::Struct(_)) => self.structure(ty, layout, stride)?,
            _ => {
                let (scalar, lanes) = module
                    .long_vector_lanes(ty)
                    .unwrap_or((ty.scalar().unwrap_or(Scalar::U64), ty.lanes()));
                let scalar = if scalar.is_small_float() { scalar.to_unsigned() } else { scalar };
                let lane = self.language.scalar(scalar);
                match count(lanes, scalar.bytes()) {
                    1 => lane,
                    lanes => lane.repeated(lanes),
                }
            }
        };
        if stride.is_none_or(|stride| stride == made.size) {
            Ok(made)
        } else {
            Err(overlap(&module.type_name(ty)))
        }
    }

    fn structure(&mut self, ty: Type, layout: Layout, stride: Option<u32>) -> Result<HostType> {
        let module = self.module;
        let rounded = module.extent(ty, layout).checked_next_multiple_of(self.alignment(ty));
        let size = stride.or(rounded).unwrap_or(u32::MAX);
        if let Some(name) = self.structs.get(&(ty, layout, size)) {
            return Ok(HostType::named(name, size));
        }
        let name = self
            .language
            .unique(&mut self.taken, module.types.as_struct(ty).map_or("", |data| &data.name));
        let mut host = HostStruct { name, size, ..HostStruct::default() };
        self.add_members(&mut host, ty, layout)?;
        self.out += &self.language.definition(&host);
        self.structs.insert((ty, layout, size), host.name.clone());
        Ok(HostType::named(host.name, size))
    }

    fn add_members(&mut self, host: &mut HostStruct, ty: Type, layout: Layout) -> Result<()> {
        let (module, language) = (self.module, self.language);
        let mut members: Vec<_> = module.layouts.members(layout).iter().zip(module.types.members(ty)).collect();
        members.sort_by_key(|((offset, _), _)| offset);
        // The members are named first, so that none loses its name to padding.
        let mut taken = HashSet::default();
        let names: Vec<String> = members
            .iter()
            .map(|(_, member)| language.unique(&mut taken, &member.name))
            .collect();
        let mut end = 0;
        for ((&(offset, layout), member), name) in members.into_iter().zip(names) {
            if let TypeData::Array { element, length: None } = module.types.get(member.ty)
                && let LayoutData::Array { stride, element: layout } = module.layouts[layout]
            {
                let element = language.declaration(&name, &self.host_type(element, layout, Some(stride))?);
                host.note = format!("// From byte {offset} on, any number of `{element}`.\n");
                continue;
            }
            let mut own = self.host_type(member.ty, layout, None)?;
            // In C++ a member may have a type's name, if the struct then calls the type by its tag.
            if language == HostLanguage::C && taken.contains(&own.element) {
                own.element.insert_str(0, "struct ");
            }
            let gap = offset.checked_sub(end).ok_or_else(|| overlap(&host.name))?;
            host.fields += &language.padding(gap, &mut taken);
            host.fields += &language.field(&name, &own);
            host.offsets.push((name, offset));
            end = offset.saturating_add(own.size);
        }
        let rest = host.size.checked_sub(end).ok_or_else(|| overlap(&host.name))?;
        host.fields += &language.padding(rest, &mut taken);
        Ok(())
    }

    /// The alignment that the host gives `ty`, which is that of its widest scalar.
    fn alignment(&self, ty: Type) -> u32 {
        let types = &self.module.types;
        let holds = |bytes| {
            types.contains(ty, |it| it.scalar().map(Scalar::bytes).or(types.as_pointer(it).map(|_| 8)) == Some(bytes))
        };
        [8, 4, 2].into_iter().find(|&bytes| holds(bytes)).unwrap_or(1)
    }
}

fn overlap(name: &str) -> Diagnostic {
    Diagnostic::error(Span::NONE, format!("`{name}` is packed in a way that a struct of the host cannot be"))
}
