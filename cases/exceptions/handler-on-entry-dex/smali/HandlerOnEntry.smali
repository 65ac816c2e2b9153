# Holds a frame whose catch handler is the method's first instruction, which only dex code allows.
# A broken VM takes offset 0 for a fresh call, or for "no handler", and loses the changed argument.

.class public LHandlerOnEntry;
.super Ljava/lang/Object;
.source "HandlerOnEntry.smali"

.method public static run(I)I
    .registers 2
    :handler
    and-int/lit8 v0, p0, 1
    if-nez v0, :odd
    add-int/lit8 v0, p0, 100
    return v0

    :odd
    add-int/lit8 p0, p0, 1
    :try
    invoke-static {}, LHandlerOnEntry;->fail()V
    :end
    .catch Ljava/lang/IllegalStateException; {:try .. :end} :handler
    const/4 v0, -1
    return v0
.end method

.method static fail()V
    .registers 1
    invoke-static {}, Ldeoptcheck/Deopt;->here()V
    new-instance v0, Ljava/lang/IllegalStateException;
    invoke-direct {v0}, Ljava/lang/IllegalStateException;-><init>()V
    throw v0
.end method
