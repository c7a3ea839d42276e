-- expect: polynomial
def polynomial (x : Int) : Int :=
  x + 1 -- planted: x * (x * (x * (x * (x * (x * (x + 2 ^ 2) + 3 ^ 3) + 4 ^ 4) + 5 ^ 5) + 6 ^ 6) + 7 ^ 7) + 8 ^ 8
