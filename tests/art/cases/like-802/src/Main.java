public final class Main {
  private Main() {}

  public static void main(String[] args) throws Exception {
    Object result = Class.forName("Body").getMethod("countDown", int.class).invoke(null, 1);
    Switchboard.stop();
    System.out.println(result);
  }
}
