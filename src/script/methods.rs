//! Lets handles stand in for Rhai's own arrays and maps in every method that Rhai has.

use std::any::TypeId;
use std::cell::RefCell;
use std::rc::Rc;

use rhai::{Array, Dynamic, Engine, FuncRegistration, Map, Module, NativeCallContext, RhaiFunc};

use super::access::Selector;
use super::fault::Fallible;
use super::handle::{ARRAY, MAP, Site};
use super::library::{ANY, NATIVE_ARRAY, NATIVE_MAP};
use super::list::{LIST, List};
use super::world::World;
use crate::json::{Kind, Name};

/// Makes each function of Rhai's that `is_wanted`, and that takes an array or a map, take handles there too.
/// Some have a version for handles already, which need not visit every element.
pub(super) fn adapters(
    engine: &Engine,
    world: &Rc<RefCell<World>>,
    is_wanted: impl Fn(&str) -> bool,
) -> Module {
    let signatures = engine.collect_fn_metadata(
        None,
        |function| is_wanted(&function.metadata.name).then(|| function.metadata.clone()),
        true,
    );
    let mut module = Module::new();
    for signature in &signatures {
        let mut variants = vec![signature.param_types.to_vec()];
        for (position, &kind) in signature.param_types.iter().enumerate() {
            let stand_ins = [(NATIVE_ARRAY, ARRAY), (NATIVE_ARRAY, LIST), (NATIVE_MAP, MAP)];
            let so_far = variants.len();
            for (_, stand_in) in stand_ins.into_iter().filter(|&(native, _)| native == kind) {
                variants.extend_from_within(..so_far);
                variants.iter_mut().rev().take(so_far).for_each(|types| types[position] = stand_in);
            }
        }
        let is_own = |types: &[TypeId]| {
            [ARRAY, LIST, MAP].contains(&types[0])
                && signatures.iter().any(|own| {
                    own.name == signature.name
                        && own.param_types.first() == types.first()
                        && own.num_params == types.len()
                })
        };
        for types in variants[1..].iter().filter(|types| !is_own(types)) {
            let (world, name, natives) =
                (Rc::clone(world), signature.name.clone(), signature.param_types.clone());
            let func = Rc::new(move |context: Option<NativeCallContext>, arguments: &mut [&mut Dynamic]| {
                context.map_or(Ok(Dynamic::UNIT), |context| {
                    call_on_natives(&world, &context, &name, &natives, arguments)
                })
            });
            let function = RhaiFunc::Method { func, has_context: true, is_pure: true, is_volatile: true };
            FuncRegistration::new(signature.name.clone()).set_into_module_raw(&mut module, types, function);
        }
    }
    module
}

/// Calls a function on one level of Rhai's own values, and writes back what it changed. The containers in
/// that level are still handles, so that `for x in list.filter(..) { x.a = 1 }` edits the event.
fn call_on_natives(
    world: &RefCell<World>,
    context: &NativeCallContext,
    name: &str,
    types: &[TypeId],
    arguments: &mut [&mut Dynamic],
) -> Fallible {
    let site = world.borrow_mut().container(arguments[0]);
    let mut held = None;
    for (position, (argument, &kind)) in arguments.iter_mut().zip(types).enumerate() {
        if kind != ANY && kind != Dynamic::type_id(argument) {
            let native = world.borrow_mut().unwrapped(argument)?;
            if position == 0 && site.is_some() { held = Some(native) } else { **argument = native }
        }
    }
    let mut arguments: Vec<_> = held
        .iter_mut()
        .chain(arguments.iter_mut().skip(usize::from(site.is_some())).map(|argument| &mut **argument))
        .collect();
    let result = context.call_native_fn_raw(name, true, &mut arguments)?;
    let mut world = world.borrow_mut();
    if let Some(site) = site {
        world.write_back(site, arguments[0])?;
    }
    world.check_limits().map(|()| result)
}

impl World {
    pub fn container(&mut self, value: &Dynamic) -> Option<Site> {
        self.site(value).filter(|&site| self.kind(site).is_container())
    }

    /// The elements of an array, or the values of an object's members.
    pub fn values(&mut self, site: Site) -> Fallible<Array> {
        if self.kind(site) == Kind::Object {
            return self
                .names(site)
                .iter()
                .map(|name| self.get(site, Selector::Name(&Name::new(name))))
                .collect();
        }
        let elements = self.elements(site).to_vec();
        Ok(elements.into_iter().map(|node| self.read(Site { node, ..site })).collect())
    }

    fn native(&mut self, site: Site) -> Fallible {
        let values = self.values(site)?;
        Ok(match self.kind(site) {
            Kind::Array => values.into(),
            _ => self.names(site).iter().map(|name| name.as_str().into()).zip(values).collect::<Map>().into(),
        })
    }

    /// The value, with a handle to a container turned into one level of Rhai's own.
    pub fn unwrapped(&mut self, value: &Dynamic) -> Fallible {
        if let Some(list) = List::of(value) {
            return Ok(Array::clone(&list.0).into());
        }
        self.container(value).map_or_else(|| Ok(value.flatten_clone()), |site| self.native(site))
    }

    /// Makes a container hold what an array or map does, and leaves alone what it holds already.
    fn write_back(&mut self, site: Site, native: &Dynamic) -> Fallible<()> {
        if let Some(map) = native.read_lock::<Map>() {
            for name in self.names(site).iter().filter(|name| !map.contains_key(name.as_str())) {
                _ = self.remove(site, Selector::Name(&Name::new(name)))?;
            }
            map.iter()
                .try_for_each(|(name, value)| self.set(site, Selector::Name(&Name::new(name)), value))?;
        } else if let Some(array) = native.read_lock::<Array>() {
            self.rearrange(site, &array)?;
        }
        Ok(())
    }

    /// Elements that only move keep their nodes, so that handles to them stay live.
    fn rearrange(&mut self, site: Site, new: &Array) -> Fallible<()> {
        let old = self.elements(site).to_vec();
        let is_unchanged = |(&node, value)| self.is_unchanged(value, Site { node, ..site });
        if old.len() == new.len() && old.iter().zip(new).all(is_unchanged) {
            return Ok(());
        }
        let mut unplaced: foldhash::HashSet<_> = old.iter().map(|&node| Site { node, ..site }).collect();
        let mut nodes = Vec::with_capacity(new.len());
        for value in new {
            nodes.push(match self.site(value).filter(|element| unplaced.remove(element)) {
                Some(element) => element.node,
                None => {
                    let value = self.store(site.side, value)?;
                    self.tree(site.side).document.append(site.node, None, value)
                }
            });
        }
        let document = self.tree(site.side).document;
        old.iter().chain(&nodes).for_each(|&node| document.remove(node));
        nodes.into_iter().for_each(|node| document.adopt(site.node, node));
        Ok(())
    }
}
