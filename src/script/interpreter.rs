//! One thread's engine for one script, and the calls into it.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::packages::{self, Package};
use rhai::{
    AST, Caches, Dynamic, Engine, EvalAltResult, EvalContext, FnPtr, GlobalRuntimeState, Map, Position, Scope,
};

use super::check::defines;
use super::fault::{Fallible, halt, refusal};
use super::handle::{Handle, Side};
use super::list::List;
use super::meter::{self, Meter};
use super::survey::Survey;
use super::world::World;
use super::{APPLY, CLOSE, Fault, INIT, Script, library, methods};
use crate::event::Event;
use crate::json::{Kind, NodeId};

/// What `apply` decided for an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Kept,
    Dropped,
}

pub struct Interpreter<'a> {
    script: &'a Script,
    engine: Engine,
    ast: AST,
    /// These last from call to call, so that Rhai looks up each function once and not once an event.
    global: GlobalRuntimeState,
    caches: Caches,
    scope: Scope<'static>,
    world: Rc<RefCell<World>>,
    meter: Rc<Meter>,
    throws: Vec<Position>,
}

impl<'a> Interpreter<'a> {
    /// Parses the script and works out its constants.
    pub fn new(script: &'a Script) -> Result<Self, Fault> {
        let mut engine = meter::limited_engine(script.max_event_size);
        let ast = engine.compile(&script.text.value).map_err(|error| Fault::of_syntax(script, &error))?;
        let survey = Survey::of(&ast);
        let world = Rc::new(RefCell::new(World::new(script.key.clone(), script.max_event_size)));
        let meter = Rc::new(Meter::default());
        add_packages(&mut engine);
        let library = library::module(&world, survey.properties.iter().map(|name| name.as_str()));
        engine.register_global_module(library.into());
        let adapters = methods::adapters(&engine, &world, |name| survey.calls.contains(name));
        engine.register_global_module(adapters.into());
        // Rhai's shortcut for `+=` would push a handle to an array, where it should add the elements.
        engine.set_fast_operators(!survey.may_append_handles);
        add_hooks(&mut engine, &meter);
        let mut global = engine.new_global_runtime_state();
        global.lib.push(ast.shared_lib().clone());
        let mut interpreter = Self {
            script,
            engine,
            ast,
            global,
            caches: Caches::new(),
            scope: Scope::new(),
            world,
            meter,
            throws: survey.throws,
        };
        interpreter.define_constants().map_err(|error| interpreter.fault(&error, Position::NONE))?;
        Ok(interpreter)
    }

    /// Rhai's functions see nothing outside them, so a variable that they lack is looked up among the constants.
    fn define_constants(&mut self) -> Fallible<()> {
        if self.ast.statements().is_empty() {
            return Ok(());
        }
        self.meter.start(self.script.text.value.len());
        let mut scope = Scope::new();
        self.engine.run_ast_with_scope(&mut scope, &self.ast)?;
        let mut constants = Map::new();
        for (name, _, value) in scope.iter() {
            // Through a handle or a captured variable, a constant could carry state from event to event.
            let (mut value, mut is_plain) = (value.flatten(), true);
            value.deep_scan(|part| {
                List::dissolve(part);
                let captures = part.read_lock::<FnPtr>().is_some_and(|function| function.is_curried());
                is_plain &= !captures && Handle::of(part).is_none();
            });
            if !is_plain {
                return Err(refusal(format!(
                    "the constant `{name}` cannot hold parsed JSON, or capture a variable"
                )));
            }
            constants.insert(name.into(), value);
        }
        #[allow(deprecated, reason = "Rhai marks its volatile interfaces so")]
        self.engine.on_var(move |name, index, context| {
            Ok((index == 0 && !context.scope().contains(name))
                .then(|| constants.get(name).cloned())
                .flatten())
        });
        self.meter.take_prints();
        self.world.borrow_mut().settle();
        Ok(())
    }

    pub(super) fn function_names(&self) -> Vec<String> {
        self.engine.collect_fn_metadata(None, |function| Some(function.metadata.name.to_string()), true)
    }

    /// Runs `init`, if the script has one.
    pub fn open(&mut self) -> Result<(), Fault> {
        if defines(&self.ast, INIT) { self.call(INIT, None, 0) } else { Ok(()) }
    }

    /// Runs `close`, if the script has one.
    pub fn close(&mut self) -> Result<(), Fault> {
        if defines(&self.ast, CLOSE) { self.call(CLOSE, None, 0) } else { Ok(()) }
    }

    /// Runs `apply` on an event that came as `size` bytes. `frame` is what `event.data` means inside a block.
    pub fn apply(&mut self, event: &mut Event, frame: Option<NodeId>, size: usize) -> Result<Fate, Fault> {
        let mut handle = {
            let mut world = self.world.borrow_mut();
            world.exchange(event);
            (world.frame, world.is_dropped) = (frame, false);
            let root = world.root(Side::Event);
            world.read(root)
        };
        let result = self.call(APPLY, Some(&mut handle), size);
        let mut world = self.world.borrow_mut();
        world.exchange(event);
        world.frame = None;
        result.map(|()| if world.is_dropped { Fate::Dropped } else { Fate::Kept })
    }

    /// The lines printed since this was last asked, with nothing in them that can steer a terminal.
    pub fn take_prints(&mut self) -> Vec<String> {
        self.meter.take_prints()
    }

    fn call(&mut self, name: &str, event: Option<&mut Dynamic>, size: usize) -> Result<(), Fault> {
        self.meter.start(size + self.world.borrow().size());
        let result = match event {
            Some(event) if !self.script.is_stateful => self.enter(name, &mut [event]),
            event => self.enter_with_state(name, event),
        };
        // Rhai ignores errors in some places, such as in a comparison that it sorts by.
        let exceeded = self.meter.exceeded().map_or(Ok(()), |limit| Err(halt(limit)));
        let result = result.and(exceeded).and(self.world.borrow().check_limits());
        // Rhai forgets where a limit was passed, so the function's start stands in for that.
        let start = || {
            self.ast
                .iter_fn_def()
                .find(|function| function.name == name)
                .map(|function| function.body.start_position())
        };
        let result = result.map_err(|error| self.fault(&error, start().unwrap_or_default()));
        self.world.borrow_mut().settle();
        result
    }

    fn enter_with_state(&mut self, name: &str, event: Option<&mut Dynamic>) -> Fallible<()> {
        let root = self.world.borrow().root(Side::State);
        self.world.borrow().check_limits()?;
        let mut this = self.world.borrow_mut().read(root);
        match event {
            Some(event) => self.enter(name, &mut [&mut this, event])?,
            None => self.enter(name, &mut [&mut this])?,
        }
        let mut world = self.world.borrow_mut();
        if world.site(&this) != Some(root) {
            // The script has assigned to `this` itself.
            let state = world.store(Side::State, &this)?;
            if state.kind() != Kind::Object {
                return Err(refusal("`this` must stay a map"));
            }
            world.tree(Side::State).replace(root.node, state);
        }
        Ok(())
    }

    /// For a script with state, the first argument is `this`.
    fn enter(&mut self, name: &str, arguments: &mut [&mut Dynamic]) -> Fallible<()> {
        let has_this = self.script.is_stateful;
        EvalContext::new(&self.engine, &mut self.global, &mut self.caches, &mut self.scope, None)
            .call_fn_raw(name, has_this, has_this, arguments)
            .map(drop)
    }

    fn fault(&self, error: &EvalAltResult, start: Position) -> Fault {
        Fault::of_run(self.script, error, start, |value, position| {
            self.throws.contains(&position).then(|| match value.as_immutable_string_ref() {
                Ok(text) => text.to_string(),
                Err(kind) => self.world.borrow_mut().json(value).unwrap_or_else(|_| kind.to_owned()),
            })
        })
    }
}

/// All of Rhai's standard library but its core, which holds `sleep`, `exit` and access to tags.
fn add_packages(engine: &mut Engine) {
    packages::ArithmeticPackage::new().register_into_engine(engine);
    packages::BasicStringPackage::new().register_into_engine(engine);
    packages::BasicIteratorPackage::new().register_into_engine(engine);
    packages::LogicPackage::new().register_into_engine(engine);
    packages::BasicMathPackage::new().register_into_engine(engine);
    packages::BasicArrayPackage::new().register_into_engine(engine);
    packages::BasicMapPackage::new().register_into_engine(engine);
    packages::MoreStringPackage::new().register_into_engine(engine);
}

fn add_hooks(engine: &mut Engine, meter: &Rc<Meter>) {
    let [stepped, printed, debugged] = [meter; 3].map(Rc::clone);
    Handle::name_types(engine);
    engine.on_progress(move |_| stepped.step().map(Dynamic::from));
    engine.on_print(move |text| printed.print(text));
    engine.on_debug(move |text, _, _| debugged.print(text));
}
