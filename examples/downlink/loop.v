// Encodes 200 bits, flips every 40th symbol, and decodes them, over AXI4-Stream.
module loop;
  localparam BITS = 200;
  localparam [BITS-1:0] MESSAGE = "from soft symbols to bits";

  reg clk = 0, resetn = 0;
  reg [7:0] sent = 0, pairs = 0, errors = 0;
  reg [BITS-1:0] received = 0;
  wire in_valid = resetn && sent < BITS;
  wire in_ready, air_valid, air_ready, air_last, out_valid, out_last;
  wire [7:0] pair, out_data;
  wire [1:0] out_errors, out_symbols;
  always #5 clk <= !clk;
  initial #22 resetn = 1;

  function [7:0] level(input symbol);
    level = symbol ? 40 : -40;
  endfunction

  litegf_channel core (
      .aclk(clk), .aresetn(resetn), .status(), .done(),
      // The streams need no bus.
      .bus__cyc(1'b0), .bus__stb(1'b0), .bus__we(1'b0), .bus__sel(4'b0), .bus__adr(10'b0),
      .bus__dat_w(32'b0), .bus__dat_r(), .bus__ack(),
      .s_axis_bit_sink_tvalid(in_valid), .s_axis_bit_sink_tready(in_ready),
      .s_axis_bit_sink_tdata({7'b0, in_valid && MESSAGE[BITS-1-sent]}),
      .s_axis_bit_sink_tlast(sent == BITS - 1),
      .m_axis_symbol_source_tvalid(air_valid), .m_axis_symbol_source_tready(air_ready),
      .m_axis_symbol_source_tdata(pair), .m_axis_symbol_source_tlast(air_last),
      .s_axis_symbol_sink_tvalid(air_valid), .s_axis_symbol_sink_tready(air_ready),
      .s_axis_symbol_sink_tdata({level(pair[1]), level(pair[0] ^ (pairs % 20 == 10))}),
      .s_axis_symbol_sink_tuser(air_last),  // `ends`, which pushes the last bits out
      .s_axis_symbol_sink_tlast(1'b0),
      .m_axis_bit_source_tvalid(out_valid), .m_axis_bit_source_tready(1'b1),
      .m_axis_bit_source_tdata(out_data), .m_axis_bit_source_tlast(out_last),
      .m_axis_bit_source_tuser({out_errors, out_symbols}));

  always @(posedge clk) begin
    if (in_valid && in_ready) sent <= sent + 1;
    if (air_valid && air_ready) pairs <= pairs + 1;
    if (out_valid) begin
      received <= {received, out_data[0]};
      errors <= errors + out_errors;
      if (out_last) begin
        #1 $display("data: %s\nerrors: %0d", received, errors);
        $finish;
      end
    end
  end
endmodule
