//! Calls that the JVM links when they first run.

use super::Tree;
use crate::compiler::symbols::Sym;
use crate::compiler::types::Type;
use crate::text::Text;

/// The call takes the types of `args`, and gives the type of its tree.
#[derive(Clone, Debug)]
pub struct Dynamic {
    pub bootstrap: Bootstrap,
    pub args: Vec<Tree>,
}

#[derive(Clone, Debug)]
pub enum Bootstrap {
    /// Makes a function object that holds the arguments.
    Lambda(Box<Lambda>),
    /// Gives the cached `Symbol` of this name.
    Symbol(Text),
    /// Gives the cache of one reflective call, whose method has this erased type.
    StructuralCall(Type),
}

/// The arguments of `LambdaMetafactory.altMetafactory`. All types are erased method types.
#[derive(Clone, Debug)]
pub struct Lambda {
    /// The abstract method that is implemented.
    pub sam: Sym,
    /// The static method that implements it.
    pub target: Sym,
    /// The target's signature, less what is captured.
    pub instantiated: Type,
    pub is_serializable: bool,
    /// More interfaces for the object. An empty list is still passed.
    pub markers: Option<Vec<Sym>>,
    /// More signatures under which the object has the method.
    pub bridges: Vec<Type>,
}
