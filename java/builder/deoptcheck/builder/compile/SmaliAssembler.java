package deoptcheck.builder.compile;

import deoptcheck.builder.common.BadCase;
import deoptcheck.builder.common.CapturedStderr;
import deoptcheck.builder.common.Job;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import org.antlr.runtime.CommonTokenStream;
import org.antlr.runtime.RecognitionException;
import org.antlr.runtime.tree.CommonTreeNodeStream;
import org.jf.dexlib2.Opcodes;
import org.jf.dexlib2.iface.ClassDef;
import org.jf.dexlib2.writer.builder.DexBuilder;
import org.jf.dexlib2.writer.io.MemoryDataStore;
import org.jf.smali.smaliFlexLexer;
import org.jf.smali.smaliParser;
import org.jf.smali.smaliTreeWalker;

/** Assembles smali sources, for dex code that no dexer would write. */
public final class SmaliAssembler {
  private SmaliAssembler() {}

  /** Gives one dex file, and adds an outline of each of its classes. */
  public static byte[] assemble(
      List<Job.Source> sources, int apiLevel, Map<String, byte[]> outlines)
      throws BadCase, IOException {
    DexBuilder dex = new DexBuilder(Opcodes.forApi(apiLevel));
    for (Job.Source source : sources) {
      try (CapturedStderr errors = new CapturedStderr()) {
        ClassDef type = add(source, apiLevel, dex);
        if (type == null) {
          throw new BadCase(errors.text());
        }
        SmaliOutline.add(type, outlines);
      } catch (RecognitionException | RuntimeException e) {
        throw new BadCase(source.path + ": " + e.getMessage());
      }
    }
    MemoryDataStore file = new MemoryDataStore();
    dex.writeTo(file);
    return file.getData();
  }

  /** Null if errors were printed. */
  private static ClassDef add(Job.Source source, int apiLevel, DexBuilder dex)
      throws RecognitionException {
    smaliFlexLexer lexer =
        new smaliFlexLexer(new StringReader(source.text), apiLevel) {
          @Override
          public String getSourceName() {
            return source.path;
          }
        };
    CommonTokenStream tokens = new CommonTokenStream(lexer);
    smaliParser parser = new smaliParser(tokens);
    parser.setApiLevel(apiLevel);
    CommonTreeNodeStream tree = new CommonTreeNodeStream(parser.smali_file().getTree());
    if (lexer.getNumberOfSyntaxErrors() > 0 || parser.getNumberOfSyntaxErrors() > 0) {
      return null;
    }
    tree.setTokenStream(tokens);
    smaliTreeWalker walker = new smaliTreeWalker(tree);
    walker.setApiLevel(apiLevel);
    walker.setDexBuilder(dex);
    ClassDef type = walker.smali_file();
    return walker.getNumberOfSyntaxErrors() > 0 ? null : type;
  }
}
