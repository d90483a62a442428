// N(k) is the int k: either a constant that the compiler folds, or a value that only the device knows.
#ifdef CONSTANT
#define N(k) int(k)
#else
StructuredBuffer<int> numbers;
#define N(k) numbers[k]
#endif
