package dalvik.annotation.optimization;

/** ART runs a native method with this annotation without releasing its mutator lock. */
public @interface FastNative {}
