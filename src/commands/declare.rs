//! The macro in which commands are declared.

/// Declares a file's `FAMILY`. Each command has documentation, examples, a [`Class`](super::Class), and one
/// of three kinds of body:
///
/// - `fn` gets a [`Context`](super::body::Context), and gives a [`Product`](super::body::Product);
/// - `act` gets the whole [`Scope`](crate::binding::Scope), and gives a [`Value`](crate::json::Value) or nothing;
/// - `flow` names a [`Flow`](super::Flow).
///
/// A parameter's type owns its conversion and arity, and its attribute is its [`Role`](super::Role). It may
/// have a default. A body may leave early with `?`. `#[with(..)]` sets further fields of the [`Command`](super::Command).
macro_rules! commands {
    ($title:literal $(
        $(#[doc = $documentation:literal])+
        $(#[example($($form:ident)? [$($argument:tt)*], $input:tt => $($output:tt),*)])+
        $(#[with($($field:ident = $setting:expr),+)])?
        $class:ident $kind:ident $name:ident(
            $context:pat $(, $(#[$role:ident])? $parameter:ident: $type:ty $(= $default:literal)?)* $(,)?
        ) $body:block
    )+) => {
        pub(super) const FAMILY: super::Family = super::Family { title: $title, commands: &[$(super::Command {
            name: stringify!($name),
            documentation: concat!($($documentation),+),
            class: super::Class::$class,
            parameters: &[$(
                super::argument::parameter::<$type>(stringify!($parameter), [$(super::Role::$role,)? super::Role::Value][0])
                    $(.or(stringify!($default)))?
            ),*],
            examples: &[$(super::Example {
                arguments: stringify!($($argument)*),
                is_event: !stringify!($($form)?).is_empty(),
                input: stringify!($input),
                outputs: &[$(stringify!($output)),*],
            }),+],
            body: commands!(@$kind $context, [$($parameter: $type),*], $body),
            $($($field: $setting,)+)?
            ..super::Command::PLAIN
        }),+] };
    };

    (@fn $context:pat, [$($parameter:ident: $type:ty),*], $body:block) => {
        super::Body::Pure(|scope, ambient, slots| {
            commands!(@open scope, slots, [$($type),*]);
            let (document, out) = (&scope.event.document, &mut scope.builder);
            out.clear();
            commands!(@take slots, document, [$($parameter: $type),*]);
            let $context = super::body::Context { document, out: &mut *out, ambient };
            let existing = super::body::Product::deliver($body, out);
            Ok(existing.unwrap_or_else(|| scope.event.document.store_built(&mut scope.builder)))
        })
    };

    (@act $scope:pat, [$($parameter:ident: $type:ty),*], $body:block) => {
        super::Body::Act(|scope, _, slots| {
            commands!(@open scope, slots, [$($type),*]);
            commands!(@take slots, (), [$($parameter: $type),*]);
            let $scope = scope;
            Ok(super::body::Proceeds::into_value($body))
        })
    };

    (@flow $context:pat, $parameters:tt, $body:block) => {
        super::Body::Flow($body)
    };

    (@open $scope:ident, $slots:ident, [$($type:ty),*]) => {
        let mut unopened = &mut *$slots;
        $(<$type as super::argument::Shape>::open(&mut $scope.event.document, &mut unopened);)*
    };

    (@take $slots:ident, $document:expr, [$($parameter:ident: $type:ty),*]) => {
        let mut arguments = super::argument::Arguments::new($slots);
        // A target is a parameter so that it has a name and a place, though its body never sees it.
        $(#[allow(unused_variables)] let $parameter: $type = super::argument::Argument::take(&mut arguments, $document)?;)*
    };
}
