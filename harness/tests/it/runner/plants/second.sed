/Op(Selection|Loop)Merge /{n;b};s/(OpBranchConditional %[0-9]+) (%[0-9]+) (%[0-9]+)/\1 \3 \2/
/= OpTypeInt 64 0$/H;/= OpUConvert /{G;s/OpUConvert (%[0-9]+)( .*\n *\1 = )/OpSConvert \1\2/;s/\n.*//}
/= OpTypeInt 64 [01]$/H;/= OpConstant %[0-9]+ 63$/{G;s/(OpConstant (%[0-9]+)) 63(\n(.*\n)? *\2 = )/\1 31\3/;s/\n.*//}
/= OpTypeInt 16 0$/H;/= OpUDiv /{G;s/OpUDiv (%[0-9]+)( .*\n *\1 = )/OpSDiv \1\2/;s/\n.*//}
s/ MatrixStride 16$/ MatrixStride 12/
s/(OpMatrixTimesMatrix %[0-9]+) (%[0-9]+) (%[0-9]+)/\1 \3 \2/
/= OpPhi( %[0-9]+){7,}$/{N;s/^( *)(%[0-9]+)( = OpPhi (%[0-9]+) [^\n]*\n *)(%[0-9]+)( = OpPhi \4 )/\1\5\3\2\6/}
s/OpConvertSToF /OpConvertUToF /
s/OpControlBarrier %[0-9]+ (%[0-9]+ %[0-9]+)/OpMemoryBarrier \1/
s/OpAtomicSMax /OpAtomicUMax /
s/^( *)Op(Kill|TerminateInvocation)$/\1OpReturn/
s/OpGroupNonUniformBroadcastFirst (%[0-9]+) %[0-9]+ (%[0-9]+)/OpCopyObject \1 \2/
s/BuiltIn InstanceCustomIndex(KHR|NV)$/BuiltIn InstanceId/
/ BuiltIn FrontFacing$/H;/= OpLoad /{G;s/^ *%([0-9]+) = OpLoad (%[0-9]+) (%[0-9]+)\n.*OpDecorate \3 BuiltIn.*/%face\1 = OpLoad \2 \3\n%\1 = OpLogicalNot \2 %face\1/;/OpLogicalNot/!s/\n.*//}
s/(= OpCompositeExtract %[0-9]+ %[0-9]+) 3$/\1 2/
/= OpTypeInt (64 [01]|32 0)$/H;/= OpIMul /{G;/^[^\n]*OpIMul (%[0-9]+) .*\n *\1 = OpTypeInt 64/s/^ *%([0-9]+) = OpIMul (%[0-9]+) ([^\n]*)(\n.*)?\n *(%[0-9]+) = OpTypeInt 32 0.*/%wide\1 = OpIMul \2 \3\n%low\1 = OpUConvert \5 %wide\1\n%\1 = OpSConvert \2 %low\1/;/%wide/!s/\n.*//}
/= OpConstant |= OpTypePointer (Function|Private) /H;/= Op(InBounds)?AccessChain /{G;/^[^\n]*AccessChain (%[0-9]+) .*\n *\1 = OpTypePointer/{/^[^\n]* (%[0-9]+)\n(.*\n)? *\1 = OpConstant /!{s/\n.*//;H}};s/\n.*//};/^ *OpStore /{G;/^ *OpStore (%[0-9]+) .*\n *\1 = Op(InBounds)?AccessChain/d;s/\n.*//}
s/OpSNegate /OpNot /
/OpMemberDecorate %[0-9]+ 1 Offset 4$/{N;s/(OpMemberDecorate (%[0-9]+) 1 Offset) 4(\n *OpMemberDecorate \2 2 Offset) 8$/\1 8\3 4/}
s/(OpDot %[0-9]+) (%[0-9]+) %[0-9]+/\1 \2 \2/
