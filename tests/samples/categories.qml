<qgis version="2.18.0">
  <renderer-v2 type="categorizedSymbol" attr="n">
    <categories>
      <category value="1" symbol="0" label="One" render="true"/>
      <category symbol="1" label="More"><val value="2"/><val value="3"/></category>
      <category value="" symbol="2" label="Rest"/>
    </categories>
    <symbols>
      <symbol name="0" type="line">
        <layer class="SimpleLine"><prop k="line_color" v="0,0,0,255"/><prop k="line_width" v="7"/><prop k="line_width_unit" v="Pixel"/></layer>
        <layer class="SimpleLine"><prop k="line_color" v="255,0,0,255"/><prop k="line_width" v="3"/><prop k="line_width_unit" v="Pixel"/><prop k="line_style" v="dash"/></layer>
      </symbol>
      <symbol name="1" type="fill">
        <layer class="LinePatternFill"><prop k="color" v="0,255,0,255"/><prop k="angle" v="30"/><prop k="distance" v="2"/></layer>
        <layer class="SimpleLine"><prop k="line_color" v="0,0,0,255"/><prop k="use_custom_dash" v="1"/><prop k="customdash" v="5;2"/></layer>
      </symbol>
      <symbol name="2" type="fill">
        <layer class="SimpleFill"><prop k="color" v="0,0,255,255"/><prop k="outline_width" v="2"/><prop k="outline_width_unit" v="MapUnit"/></layer>
        <layer class="SVGFill"><prop k="svgFile" v="pattern.svg"/></layer>
      </symbol>
    </symbols>
    <rules>
      <rule filter="n &gt; 2" symbol="0" label="Above two"/>
      <rule filter="n &gt; 7" symbol="1"/>
      <rule filter="unheard_of(n)" symbol="1"/>
      <rule filter="ELSE" symbol="2"/>
    </rules>
  </renderer-v2>
  <layerTransparency>40</layerTransparency>
</qgis>
