"""The numbers of the SPIR-V specification that the emitter uses."""

from __future__ import annotations

from enum import IntEnum


def _table(text: str) -> dict[str, int]:
    words = text.split()
    return dict(zip(words[::2], map(int, words[1::2]), strict=True))


OPCODES = _table("""
    Undef 1 Extension 10 ExtInstImport 11 ExtInst 12 MemoryModel 14 EntryPoint 15 ExecutionMode 16
    Capability 17 TypeVoid 19 TypeBool 20 TypeInt 21 TypeFloat 22 TypeVector 23 TypeArray 28
    TypeStruct 30 TypePointer 32 TypeFunction 33 ConstantTrue 41 ConstantFalse 42 Constant 43
    ConstantNull 46 SpecConstant 50 SpecConstantComposite 51 Function 54 FunctionParameter 55
    FunctionEnd 56 FunctionCall 57 Variable 59 Load 61 Store 62 AccessChain 65 PtrAccessChain 67
    InBoundsPtrAccessChain 70 Decorate 71 MemberDecorate 72 CompositeConstruct 80
    CompositeExtract 81 ConvertFToU 109 ConvertFToS 110 ConvertSToF 111 ConvertUToF 112
    UConvert 113 SConvert 114 FConvert 115 ConvertPtrToU 117 ConvertUToPtr 120 Bitcast 124
    FNegate 127 IAdd 128 FAdd 129 ISub 130 FSub 131 IMul 132 FMul 133 UDiv 134 SDiv 135 FDiv 136
    UMod 137 IsNan 156 LogicalNotEqual 165 LogicalOr 166 LogicalAnd 167 LogicalNot 168 Select 169
    IEqual 170 INotEqual 171 UGreaterThan 172 SGreaterThan 173 UGreaterThanEqual 174
    SGreaterThanEqual 175 ULessThan 176 SLessThan 177 ULessThanEqual 178 SLessThanEqual 179
    FOrdEqual 180 FUnordEqual 181 FOrdNotEqual 182 FUnordNotEqual 183 FOrdLessThan 184
    FUnordLessThan 185 FOrdGreaterThan 186 FUnordGreaterThan 187 FOrdLessThanEqual 188
    FUnordLessThanEqual 189 FOrdGreaterThanEqual 190 FUnordGreaterThanEqual 191
    ShiftRightLogical 194 ShiftRightArithmetic 195 ShiftLeftLogical 196 BitwiseOr 197
    BitwiseXor 198 BitwiseAnd 199 BitCount 205 ControlBarrier 224 MemoryBarrier 225 AtomicLoad 227
    AtomicStore 228 AtomicExchange 229 AtomicCompareExchange 230 AtomicIAdd 234 AtomicISub 235
    AtomicSMin 236 AtomicUMin 237 AtomicSMax 238 AtomicUMax 239 AtomicAnd 240 AtomicOr 241
    AtomicXor 242 Phi 245 LoopMerge 246 SelectionMerge 247 Label 248 Branch 249
    BranchConditional 250 Return 253 GroupNonUniformBallot 339 GroupNonUniformShuffle 345
    ReadClockKHR 5056 AtomicFAddEXT 6035
""")

CAPABILITIES = _table("""
    Shader 1 Addresses 4 Linkage 5 Kernel 6 Float64 10 Int64 11 Int64Atomics 12 Int16 22 Int8 39
    SubgroupDispatch 58 GroupNonUniform 61 GroupNonUniformBallot 64 GroupNonUniformShuffle 65
    WorkgroupMemoryExplicitLayoutKHR 4428 WorkgroupMemoryExplicitLayout8BitAccessKHR 4429
    WorkgroupMemoryExplicitLayout16BitAccessKHR 4430 StorageBuffer16BitAccess 4433
    StorageBuffer8BitAccess 4448 DenormPreserve 4464 SignedZeroInfNanPreserve 4466
    RoundingModeRTE 4467 ShaderClockKHR 5055 VulkanMemoryModel 5345
    VulkanMemoryModelDeviceScope 5346 PhysicalStorageBufferAddresses 5347
    AtomicFloat32AddEXT 6033 AtomicFloat64AddEXT 6034
""")

MODES = _table("""
    LocalSize 17 ContractionOff 31 SubgroupSize 35 DenormPreserve 4459
    SignedZeroInfNanPreserve 4461 RoundingModeRTE 4462 MaximallyReconvergesKHR 6023
""")

DECORATIONS = _table("""
    SpecId 1 Block 2 ArrayStride 6 BuiltIn 11 Aliased 20 Offset 35 LinkageAttributes 41
    NoContraction 42 Alignment 44 NoSignedWrap 4469 NoUnsignedWrap 4470
""")


class Storage(IntEnum):
    INPUT = 1
    WORKGROUP = 4
    CROSS_WORKGROUP = 5
    FUNCTION = 7
    PUSH_CONSTANT = 9
    PHYSICAL = 5349


class Scope(IntEnum):
    DEVICE = 1
    WORKGROUP = 2
    SUBGROUP = 3


class BuiltIn(IntEnum):
    WORKGROUP_SIZE = 25
    WORKGROUP_ID = 26
    LOCAL_ID = 27
    SUBGROUP_ID = 40
    SUBGROUP_LOCAL_ID = 41


VOLATILE, ALIGNED, NON_PRIVATE = 0x1, 0x2, 0x20
