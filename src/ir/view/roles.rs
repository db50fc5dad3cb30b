//! Declares a view, and its roles.

/// `view!(Load: Inst { address, address_use = 0; })` is a handle that reads as an `Inst`, with those two methods.
/// A role comes as such a pair even where passes use only one of the two.
macro_rules! view {
    (
        $(#[$doc:meta])* $name:ident: $parent:ident {
            $($(#[$role_doc:meta])* $role:ident $(, $place:ident)? = $position:expr;)*
        }
    ) => {
        crate::ir::handles::handle!($(#[$doc])* $name: $parent);

        #[allow(dead_code)]
        impl<'ir> $name<'ir> {
            $(
                $(#[$role_doc])*
                #[inline]
                pub fn $role(self) -> crate::ir::handles::Value<'ir> {
                    self.operand_at($position)
                }

                crate::ir::view::roles::place!($position $(, $place)?);
            )*
        }
    };
}

macro_rules! place {
    ($position:expr) => {};
    ($position:expr, $place:ident) => {
        #[inline]
        pub fn $place(self) -> crate::ir::handles::Use<'ir> {
            self.use_at($position)
        }
    };
}

pub(super) use {place, view};
