s/OpShiftRightArithmetic/OpShiftRightLogical/
s/ UMin / SMin /
s/OpSLessThan /OpULessThan /
s/OpBitReverse/OpNot/
s/ Floor / Trunc /
s/ FindSMsb / FindUMsb /
s/OpLogicalAnd/OpLogicalOr/
s/OpAtomicXor/OpAtomicOr/
s/OpFOrdLessThan /OpFOrdLessThanEqual /
s/ExclusiveScan/InclusiveScan/
s/OpAny/OpAll/
s/OpSDiv/OpSRem/
s/BuiltIn GlobalInvocationId/BuiltIn LocalInvocationId/
s/BuiltIn InstanceIndex/BuiltIn VertexIndex/
/OpFunctionCall/ { n; /OpStore/d }
s/= OpAtomicAnd (\S+) \S+ \S+ \S+/= OpCopyObject \1/
s/(OpPhi \S+) (\S+) (\S+) (\S+) (\S+)$/\1 \2 \3 \2 \5/; s/(OpSelect \S+ \S+) (\S+) (\S+)/\1 \3 \2/
s/(OpSwitch \S+ \S+ 0 \S+) 1 /\1 7 /
s/ArrayStride 8$/ArrayStride 16/
s/ ColMajor$/ RowMajor/
