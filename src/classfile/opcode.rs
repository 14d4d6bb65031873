//! The JVM's opcodes (JVMS §6.5), in numeric order.

macro_rules! opcodes {
    ($($name:ident $mnemonic:literal,)*) => {
        /// An opcode. `op as u8` is its byte.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum Op { $($name,)* }

        const OPCODES: &[(Op, &str)] = &[$((Op::$name, $mnemonic),)*];
    };
}

opcodes! {
    Nop "nop", AconstNull "aconst_null", IconstM1 "iconst_m1", Iconst0 "iconst_0", Iconst1 "iconst_1",
    Iconst2 "iconst_2", Iconst3 "iconst_3", Iconst4 "iconst_4", Iconst5 "iconst_5", Lconst0 "lconst_0",
    Lconst1 "lconst_1", Fconst0 "fconst_0", Fconst1 "fconst_1", Fconst2 "fconst_2", Dconst0 "dconst_0",
    Dconst1 "dconst_1", Bipush "bipush", Sipush "sipush", Ldc "ldc", LdcW "ldc_w", Ldc2W "ldc2_w", Iload "iload",
    Lload "lload", Fload "fload", Dload "dload", Aload "aload", Iload0 "iload_0", Iload1 "iload_1", Iload2 "iload_2",
    Iload3 "iload_3", Lload0 "lload_0", Lload1 "lload_1", Lload2 "lload_2", Lload3 "lload_3", Fload0 "fload_0",
    Fload1 "fload_1", Fload2 "fload_2", Fload3 "fload_3", Dload0 "dload_0", Dload1 "dload_1", Dload2 "dload_2",
    Dload3 "dload_3", Aload0 "aload_0", Aload1 "aload_1", Aload2 "aload_2", Aload3 "aload_3", Iaload "iaload",
    Laload "laload", Faload "faload", Daload "daload", Aaload "aaload", Baload "baload", Caload "caload",
    Saload "saload", Istore "istore", Lstore "lstore", Fstore "fstore", Dstore "dstore", Astore "astore",
    Istore0 "istore_0", Istore1 "istore_1", Istore2 "istore_2", Istore3 "istore_3", Lstore0 "lstore_0",
    Lstore1 "lstore_1", Lstore2 "lstore_2", Lstore3 "lstore_3", Fstore0 "fstore_0", Fstore1 "fstore_1",
    Fstore2 "fstore_2", Fstore3 "fstore_3", Dstore0 "dstore_0", Dstore1 "dstore_1", Dstore2 "dstore_2",
    Dstore3 "dstore_3", Astore0 "astore_0", Astore1 "astore_1", Astore2 "astore_2", Astore3 "astore_3",
    Iastore "iastore", Lastore "lastore", Fastore "fastore", Dastore "dastore", Aastore "aastore", Bastore "bastore",
    Castore "castore", Sastore "sastore", Pop "pop", Pop2 "pop2", Dup "dup", DupX1 "dup_x1", DupX2 "dup_x2",
    Dup2 "dup2", Dup2X1 "dup2_x1", Dup2X2 "dup2_x2", Swap "swap", Iadd "iadd", Ladd "ladd", Fadd "fadd", Dadd "dadd",
    Isub "isub", Lsub "lsub", Fsub "fsub", Dsub "dsub", Imul "imul", Lmul "lmul", Fmul "fmul", Dmul "dmul",
    Idiv "idiv", Ldiv "ldiv", Fdiv "fdiv", Ddiv "ddiv", Irem "irem", Lrem "lrem", Frem "frem", Drem "drem",
    Ineg "ineg", Lneg "lneg", Fneg "fneg", Dneg "dneg", Ishl "ishl", Lshl "lshl", Ishr "ishr", Lshr "lshr",
    Iushr "iushr", Lushr "lushr", Iand "iand", Land "land", Ior "ior", Lor "lor", Ixor "ixor", Lxor "lxor",
    Iinc "iinc", I2l "i2l", I2f "i2f", I2d "i2d", L2i "l2i", L2f "l2f", L2d "l2d", F2i "f2i", F2l "f2l", F2d "f2d",
    D2i "d2i", D2l "d2l", D2f "d2f", I2b "i2b", I2c "i2c", I2s "i2s", Lcmp "lcmp", Fcmpl "fcmpl", Fcmpg "fcmpg",
    Dcmpl "dcmpl", Dcmpg "dcmpg", Ifeq "ifeq", Ifne "ifne", Iflt "iflt", Ifge "ifge", Ifgt "ifgt", Ifle "ifle",
    IfIcmpeq "if_icmpeq", IfIcmpne "if_icmpne", IfIcmplt "if_icmplt", IfIcmpge "if_icmpge", IfIcmpgt "if_icmpgt",
    IfIcmple "if_icmple", IfAcmpeq "if_acmpeq", IfAcmpne "if_acmpne", Goto "goto", Jsr "jsr", Ret "ret",
    Tableswitch "tableswitch", Lookupswitch "lookupswitch", Ireturn "ireturn", Lreturn "lreturn", Freturn "freturn",
    Dreturn "dreturn", Areturn "areturn", Return "return", Getstatic "getstatic", Putstatic "putstatic",
    Getfield "getfield", Putfield "putfield", Invokevirtual "invokevirtual", Invokespecial "invokespecial",
    Invokestatic "invokestatic", Invokeinterface "invokeinterface", Invokedynamic "invokedynamic", New "new",
    Newarray "newarray", Anewarray "anewarray", Arraylength "arraylength", Athrow "athrow", Checkcast "checkcast",
    Instanceof "instanceof", Monitorenter "monitorenter", Monitorexit "monitorexit", Wide "wide",
    Multianewarray "multianewarray", Ifnull "ifnull", Ifnonnull "ifnonnull", GotoW "goto_w", JsrW "jsr_w",
}

impl Op {
    pub fn from_byte(byte: u8) -> Option<Op> {
        OPCODES.get(usize::from(byte)).map(|&(op, _)| op)
    }

    pub fn mnemonic(self) -> &'static str {
        OPCODES[self as usize].1
    }

    /// Whether this lies in the numeric range `first..=last`. The specification numbers each family in a row.
    pub fn within(self, first: Op, last: Op) -> bool {
        first <= self && self <= last
    }

    /// The position of this opcode in the family that starts at `first`.
    pub fn index_from(self, first: Op) -> usize {
        self as usize - first as usize
    }

    pub fn is_return(self) -> bool {
        self.within(Op::Ireturn, Op::Return)
    }
}
