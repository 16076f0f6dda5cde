import beast.base.evolution.alignment.Alignment;
import beast.base.evolution.datatype.StandardData;
import beast.base.parser.NexusParser;
import java.io.File;
import java.io.PrintWriter;

/** Reads each file with BEAST 2's parser, and writes what BEAST made of it to FILE.read. */
public class ReadNexus {
    public static void main(String[] files) throws Exception {
        for (String file : files) {
            NexusParser parser = new NexusParser();
            parser.parseFile(new File(file));
            Alignment data = parser.m_alignment;
            StandardData type = (StandardData) data.getDataType();
            try (PrintWriter out = new PrintWriter(file + ".read", "UTF-8")) {
                out.println(data.siteWeightsInput.get());
                for (var label : type.charStateLabelsInput.get()) {
                    out.print(label.getStateCount() + " ");
                }
                out.println();
                for (int taxon = 0; taxon < data.getTaxonCount(); taxon++) {
                    out.print(data.getTaxaNames().get(taxon) + "\t");
                    for (int code : data.getCounts().get(taxon)) {
                        int[] states = type.getStatesForCode(code);
                        out.print((states.length == 1 ? states[0] : -1) + " ");
                    }
                    out.println();
                }
            }
        }
    }
}
