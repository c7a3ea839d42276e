import Planted.SimpLemma

open Lean in
macro "fifty_proofs" : command => do
  let proofs ← (Array.range 50).mapM fun i => `(
    theorem $(mkIdent (.mkSimple s!"user_{i}")) (xs : List Nat) (a b : Nat) :
        (xs ++ [a]).dropLast.length + xs.dropLast.length ≥ xs.length := by
      iterate 2 (have h : a + 2 * b < 3 * a + 2 * b + 1 := (by omega); clear h)
      simp)
  return ⟨mkNullNode proofs⟩

fifty_proofs
