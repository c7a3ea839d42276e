-- expect: padded
-- module Library
def padded (n : Nat) : List Nat := (List.replicate 40 n).reverse.map (· + 1) ++ [n] -- planted: @[simp] def padded (n : Nat) : List Nat := (List.replicate 40 n).reverse.map (· + 1) ++ [n]
-- module Users
theorem first (a b : Nat) : padded a ++ [] ++ padded b = padded a ++ padded b := by simp
theorem second (a : Nat) : (padded (a + 1)).reverse.reverse = padded (a + 1) := by simp
