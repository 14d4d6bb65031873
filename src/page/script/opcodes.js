// A sentence on each JVM instruction.

/** @type {Record<string, string>} */
const WORDS = {
  a: "reference", b: "byte", c: "char", d: "double", f: "float", i: "int", l: "long", s: "short",
  eq: "equal to", ne: "not equal to", lt: "less than", le: "at most", gt: "greater than", ge: "at least",
  add: "sum", sub: "difference", mul: "product", div: "quotient", rem: "remainder",
  and: "bitwise and", or: "bitwise or", xor: "bitwise exclusive or",
  shl: "left", shr: "right, keeping its sign", ushr: "right, filling with zeros",
  get: "Reads", put: "Writes", enter: "Takes", exit: "Releases", m1: "-1",
};

// The first pattern that matches the whole opcode wins. `$1` is the word for its first group.
const HELP = Object.entries({
  "nop": "Does nothing",
  "(.)const_(.+)": "Pushes the $1 $2",
  ".ipush": "Pushes a small int",
  "ldc.*": "Pushes a constant from the class's constant pool",
  "aload_0": "Pushes local variable 0, which is `this` unless the method is static",
  "(.)load(?:_.)?": "Pushes the $1 in a local variable",
  "(.)store(?:_.)?": "Pops the top $1 into a local variable",
  ".aload": "Pops an array and an index, and pushes that element",
  ".astore": "Pops an array, an index and a value, and stores the value there",
  "pop2?": "Discards the top of the stack",
  "dup2?": "Copies the top of the stack",
  "dup.+": "Copies the top of the stack to a place further down",
  "swap": "Swaps the top two values",
  "(.)(add|sub|mul|div|rem|and|or|xor)": "Replaces the top two $1s with their $2",
  "(.)neg": "Negates the top $1",
  "(.)(u?sh.)": "Shifts the bits of the $1 $2",
  "iinc.*": "Adds a constant to the int in a local variable",
  "(.)2(.)": "Converts the top $1 to $2",
  "(.)cmp.?": "Compares two $1s, and pushes -1, 0 or 1",
  "ifeq": "Pops an int, and jumps if it is zero (false)",
  "ifne": "Pops an int, and jumps unless it is zero (false)",
  "if(..)": "Pops an int, and jumps if it is $1 zero",
  "if_icmp(..)": "Pops two ints, and jumps if the first is $1 the second",
  "if_acmpeq": "Pops two references, and jumps if they are the same object",
  "if_acmpne": "Pops two references, and jumps unless they are the same object",
  "ifnull": "Pops a reference, and jumps if it is null",
  "ifnonnull": "Pops a reference, and jumps unless it is null",
  "goto.*": "Always jumps",
  "tableswitch": "Pops an int, and uses it as an index into a table of jumps",
  "lookupswitch": "Pops an int, and searches a sorted list for its jump",
  "(.)return": "Returns the top $1",
  "return": "Returns with no value",
  "(...)static": "$1 a static field",
  "(...)field": "$1 a field of an object",
  "invokevirtual": "Calls a class's method; the object's class at run time picks the code",
  "invokeinterface": "Calls an interface's method; the object's class at run time picks the code",
  "invokespecial": "Calls exactly this method: a constructor, a private method or that of `super`",
  "invokestatic": "Calls a static method, which has no `this`",
  "invokedynamic": "Calls code that the JVM links on first use, here mostly to make a function object",
  "new": "Allocates an object, whose constructor is still to be called",
  "a?newarray": "Pops a length, and makes an array",
  "multianewarray": "Makes an array of arrays",
  "arraylength": "Replaces an array with its length",
  "athrow": "Throws the top exception",
  "checkcast": "Throws `ClassCastException` unless the top reference is null or of this type",
  "instanceof": "Pops a reference, and pushes 1 if it is of this type, or else 0",
  "monitor(.+)": "$1 an object's lock, as `synchronized` does",
});

/** @param {string} opcode */
export function explain(opcode) {
  for (const [pattern, help] of HELP) {
    const groups = opcode.match(`^${pattern}(?:_w)?$`);
    if (groups) return `${help.replace(/\$(\d)/g, (_, group) => WORDS[groups[group]] ?? groups[group])}.`;
  }
  return "";
}
