.class public LBody;
.super Ljava/lang/Object;

# The handler is at offset 0. The second time there, the counter has run down.
.method public static countDown(I)I
    .registers 2
    :handler
    if-gtz p0, :again
    const/16 v0, 42
    return v0

    :again
    const/4 p0, 0
    :try
    invoke-static {}, LSwitchboard;->traceAndThrow()V
    :end
    .catch Ljava/lang/IllegalStateException; {:try .. :end} :handler
    const/4 v0, -1
    return v0
.end method
