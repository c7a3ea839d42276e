-- expect: multiplies
import Std.Tactic.BVDecide

theorem multiplies (x y z : BitVec 3) : x * (y + z) = x * y + x * z := by bv_decide -- planted: theorem multiplies (x y z : BitVec 4) : x * (y + z) = x * y + x * z := by bv_decide
