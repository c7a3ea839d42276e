-- expect: Planted.Memory
def cells : Nat := 1000 -- planted: def cells : Nat := 15000000

#guard (Array.replicate cells 0).size > 0
