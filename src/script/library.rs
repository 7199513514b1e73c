//! The functions, operators and properties that scripts get beside Rhai's own.

use std::any::TypeId;
use std::cell::RefCell;
use std::cmp::Ordering;
use std::rc::Rc;

use rhai::{Array, Dynamic, FuncRegistration, ImmutableString, Map, Module, RhaiFunc};

use super::access::Selector;
use super::fault::{Fallible, refusal};
use super::handle::{ARRAY, MAP, NUMBER, Side, Site};
use super::list::{self, LIST};
use super::masks;
use super::world::World;
use crate::json::{Kind, Literal, Name};

pub(super) const ANY: TypeId = TypeId::of::<Dynamic>();
pub(super) const INTEGER: TypeId = TypeId::of::<i64>();
const STRING: TypeId = TypeId::of::<ImmutableString>();
pub(super) const NATIVE_ARRAY: TypeId = TypeId::of::<Array>();
pub(super) const NATIVE_MAP: TypeId = TypeId::of::<Map>();

type Arguments<'a, 'b> = &'a mut [&'b mut Dynamic];

/// `properties` are the names that the script writes after a dot. Rhai would fall back on the indexer for them,
/// but only by way of a formatted error on each use.
pub(super) fn module<'a>(world: &Rc<RefCell<World>>, properties: impl Iterator<Item = &'a str>) -> Module {
    let mut library = Library { module: Module::new(), world };
    properties.for_each(|name| library.property(name));
    library.containers();
    library.loops();
    library.operators();
    library.functions();
    list::register(&mut library);
    library.module
}

pub(super) struct Library<'a> {
    pub module: Module,
    world: &'a Rc<RefCell<World>>,
}

impl Library<'_> {
    pub fn function<T: Into<Dynamic>>(
        &mut self,
        name: &str,
        types: &[TypeId],
        body: impl Fn(&mut World, Arguments) -> Fallible<T> + 'static,
    ) {
        self.add(true, name, types, body);
    }

    /// Adds a function that changes its first argument, which therefore cannot be a constant.
    pub fn mutator<T: Into<Dynamic>>(
        &mut self,
        name: &str,
        types: &[TypeId],
        body: impl Fn(&mut World, Arguments) -> Fallible<T> + 'static,
    ) {
        self.add(false, name, types, body);
    }

    fn add<T: Into<Dynamic>>(
        &mut self,
        is_pure: bool,
        name: &str,
        types: &[TypeId],
        body: impl Fn(&mut World, Arguments) -> Fallible<T> + 'static,
    ) {
        let world = Rc::clone(self.world);
        let func = Rc::new(move |_: Option<rhai::NativeCallContext>, arguments: Arguments| {
            let mut world = world.borrow_mut();
            let result = body(&mut world, arguments);
            world.check_limits().and(result).map(Into::into)
        });
        // After a method, Rhai writes its receiver back through each setter on the way. A handle is live and needs
        // none of that, so it is passed by value. Getters are spared the copy, since Rhai takes them for pure.
        let function = if is_pure && [MAP, ARRAY].contains(&types[0]) && !name.contains("get$") {
            RhaiFunc::Pure { func, has_context: false, is_pure, is_volatile: true }
        } else {
            RhaiFunc::Method { func, has_context: false, is_pure, is_volatile: true }
        };
        FuncRegistration::new(name).set_into_module_raw(&mut self.module, types, function);
    }

    /// Adds a function whose first parameter is a handle.
    fn method<T: Into<Dynamic>>(
        &mut self,
        name: &str,
        types: &[TypeId],
        body: impl Fn(&mut World, Site, Arguments) -> Fallible<T> + 'static,
    ) {
        self.function(name, types, move |world, arguments| {
            let site = world.site(arguments[0]).ok_or_else(|| refusal("expected an array or an object"))?;
            body(world, site, &mut arguments[1..])
        });
    }

    fn property(&mut self, name: &str) {
        let (read, written) = (Name::new(name).into_owned(), Name::new(name).into_owned());
        self.method(&format!("get${name}"), &[MAP], move |world, site, _| {
            world.get(site, Selector::Name(&read))
        });
        self.method(&format!("set${name}"), &[MAP, ANY], move |world, site, rest| {
            world.set(site, Selector::Name(&written), rest[0])
        });
    }

    fn containers(&mut self) {
        let length = |world: &mut World, site: Site| match world.kind(site) {
            Kind::Array => world.elements(site).len() as i64,
            _ => world.tree(site.side).count_names(site.node) as i64,
        };
        for kind in [MAP, ARRAY] {
            for name in ["index$get$", "get"] {
                self.method(name, &[kind, ANY], |world, site, rest| {
                    selecting(rest[0], |at| world.get(site, at))
                });
            }
            for name in ["index$set$", "set"] {
                self.method(name, &[kind, ANY, ANY], |world, site, rest| {
                    selecting(rest[0], |at| world.set(site, at, rest[1]))
                });
            }
            self.method("remove", &[kind, ANY], |world, site, rest| {
                selecting(rest[0], |at| world.remove(site, at))
            });
            self.method("values", &[kind], |world, site, _| world.values(site));
        }
        // As on Rhai's own, `.len` is the length of an array, but a member of a map.
        for (prefix, kind) in [("", MAP), ("", ARRAY), ("get$", ARRAY)] {
            self.method(&format!("{prefix}len"), &[kind], move |world, site, _| Ok(length(world, site)));
            self.method(&format!("{prefix}is_empty"), &[kind], move |world, site, _| {
                Ok(length(world, site) == 0)
            });
        }
        self.method("keys", &[MAP], |world, site, _| Ok(world.names(site)));
        self.method("contains", &[MAP, STRING], |world, site, rest| {
            world.has(site, &Name::new(&text(rest[0])))
        });
        self.method("contains", &[ARRAY, ANY], |world, site, rest| world.holds(site, rest[0]));
        self.method("push", &[ARRAY, ANY], |world, site, rest| world.push(site, rest[0]));
        self.method("pop", &[ARRAY], |world, site, _| world.remove(site, Selector::Index(-1)));
        self.method("shift", &[ARRAY], |world, site, _| world.remove(site, Selector::Index(0)));
        self.method("drop", &[MAP], |world, site, _| {
            if site != world.root(Side::Event) {
                return Err(refusal("only the event can be dropped; to take out a member, use `remove`"));
            }
            world.is_dropped = true;
            Ok(())
        });
    }

    /// A loop sees the elements, or the names, that there were when it began.
    fn loops(&mut self) {
        let world = Rc::clone(self.world);
        self.module.set_iter(ARRAY, move |array| {
            let (site, world) = (world.borrow_mut().site(&array), Rc::clone(&world));
            let Some(site) = site else { return Box::new(std::iter::empty()) };
            let elements = world.borrow_mut().elements(site).to_vec();
            Box::new(elements.into_iter().map(move |node| world.borrow_mut().read(Site { node, ..site })))
        });
        let world = Rc::clone(self.world);
        self.module.set_iter(MAP, move |map| {
            let mut world = world.borrow_mut();
            let names = world.site(&map).map(|site| world.names(site));
            Box::new(names.into_iter().flatten().map(Dynamic::from))
        });
        self.module.set_iter(NATIVE_MAP, |map| {
            Box::new(map.try_cast::<Map>().unwrap_or_default().into_keys().map(|name| name.as_str().into()))
        });
    }

    fn operators(&mut self) {
        for types in [MAP, ARRAY, LIST, NUMBER].into_iter().flat_map(|kind| [[kind, ANY], [ANY, kind]]) {
            self.function("==", &types, |world, sides| world.are_equal(sides[0], sides[1]));
            self.function("!=", &types, |world, sides| Ok(!world.are_equal(sides[0], sides[1])?));
        }
        let orders = [
            ("<", Ordering::is_lt as fn(Ordering) -> bool),
            ("<=", Ordering::is_le),
            (">", Ordering::is_gt),
            (">=", Ordering::is_ge),
        ];
        for (operator, holds) in orders {
            for types in [[NUMBER, ANY], [ANY, NUMBER]] {
                self.function(operator, &types, move |world, sides| {
                    Ok(world.order(sides[0], sides[1]).is_some_and(holds))
                });
            }
        }
        self.method("+=", &[ARRAY, ANY], |world, site, rest| {
            addends(world, rest[0])?.iter().try_for_each(|element| world.push(site, element))
        });
        for kind in [NATIVE_ARRAY, LIST] {
            self.mutator("+=", &[kind, ANY], |world, sides| {
                addends(world, sides[1])?
                    .into_iter()
                    .for_each(|element| list::push(world, sides[0], element));
                Ok(())
            });
        }
        for addend in [MAP, NATIVE_MAP] {
            self.method("+=", &[MAP, addend], |world, site, rest| {
                let members = world.unwrapped(rest[0])?.try_cast::<Map>().unwrap_or_default();
                members
                    .iter()
                    .try_for_each(|(name, value)| world.set(site, Selector::Name(&Name::new(name)), value))
            });
        }
    }

    fn functions(&mut self) {
        for kind in [MAP, ARRAY, LIST, NUMBER] {
            for name in ["to_string", "to_debug", "print", "debug", "to_json"] {
                self.function(name, &[kind], |world, arguments| world.json(arguments[0]));
            }
        }
        self.function("to_float", &[NUMBER], |world, arguments| {
            world.json(arguments[0])?.parse::<f64>().map_err(refusal)
        });
        for kind in [ANY, NATIVE_MAP] {
            self.function("to_json", &[kind], |world, arguments| world.json(arguments[0]));
        }
        // Rhai's own builds its result before it measures it, and that can be the square of the limit.
        for old in [STRING, TypeId::of::<char>()] {
            self.mutator("replace", &[STRING, old, STRING], |world, arguments| {
                let (whole, old, new) = (text(arguments[0]), arguments[1].to_string(), text(arguments[2]));
                if whole.matches(&old).count().saturating_mul(new.len()) > world.event.document.limit() {
                    world.event.document.refuse_size();
                } else {
                    replace_in_place(arguments[0], &old, &new);
                }
                Ok(())
            });
        }
        self.mutator("remove", &[STRING, STRING], |_, arguments| {
            let (whole, part) = (text(arguments[0]), text(arguments[1]));
            // Rhai's own would take the letters of a name out of the text, and leave its value.
            if whole.trim_start().starts_with('{') && Literal::parse(&whole).is_some() {
                return Err(refusal(
                    "a string has no members to remove; if it holds JSON, use parse_json and to_json",
                ));
            }
            replace_in_place(arguments[0], &part, "");
            Ok(())
        });
        self.function("parse_json", &[STRING], |world, arguments| {
            let node = world.event.document.parse(text(arguments[0]).as_bytes());
            let node = node.ok_or_else(|| refusal("the text is not valid JSON"))?;
            Ok(world.read(Site { side: Side::Event, node }))
        });
        self.function("hash", &[ANY], masks::hash);
        for types in [&[ANY, ANY][..], &[ANY, ANY, ANY]] {
            self.function("fake", types, masks::fake);
        }
    }
}

fn text(value: &Dynamic) -> ImmutableString {
    value.flatten_clone().into_immutable_string().unwrap_or_default()
}

fn replace_in_place(value: &mut Dynamic, old: &str, new: &str) {
    if let Some(mut text) = value.write_lock::<ImmutableString>().filter(|text| text.contains(old)) {
        *text = text.replace(old, new).into();
    }
}

fn selecting<T>(key: &Dynamic, act: impl FnOnce(Selector<'_>) -> Fallible<T>) -> Fallible<T> {
    match key.type_id() {
        kind if kind == INTEGER => act(Selector::Index(key.as_int().unwrap_or_default())),
        kind if kind == STRING => act(Selector::Name(&Name::new(&text(key)))),
        _ => Err(refusal("expected a name or an integer as the index")),
    }
}

/// What `+=` adds to an array: the elements of another, or else one value.
fn addends(world: &mut World, value: &Dynamic) -> Fallible<Array> {
    Ok(world.unwrapped(value)?.into_array().unwrap_or_else(|_| vec![value.clone()]))
}
