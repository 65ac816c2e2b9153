package dalvik.annotation.optimization;

/** From Android 13, ART always interprets a method with this annotation. */
public @interface NeverCompile {}
