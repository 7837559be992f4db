<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<qgis version="3.44.0" labelsEnabled="1" hasScaleBasedVisibilityFlag="1" minScale="1e9" maxScale="2">
  <renderer-v2 type="graduatedSymbol" attr="n / 2">
    <ranges>
      <range lower="1.000" upper="2.000" symbol="0" label="low" render="true"/>
      <range lower="2.000" upper="3.000" symbol="1" label="middle" render="false"/>
      <range lower="4.000" upper="9.000" symbol="1" label="high &amp; dry" render="true"/>
    </ranges>
    <symbols>
      <symbol name="0" type="marker" alpha="0.5">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="name" value="star"/>
            <Option name="color" value="255,0,0,255,rgb:1,0,0,1"/>
            <Option name="outline_style" value="no"/>
            <Option name="size" value="2.54"/>
            <Option name="size_unit" value="MM"/>
          </Option>
          <data_defined_properties>
            <Option type="Map">
              <Option name="properties" type="Map">
                <Option name="angle" type="Map">
                  <Option name="active" value="true"/>
                  <Option name="field" value="n"/>
                </Option>
                <Option name="fillColor" type="Map">
                  <Option name="active" value="true"/>
                  <Option name="expression" value="rand(1, 2)"/>
                </Option>
              </Option>
            </Option>
          </data_defined_properties>
        </layer>
      </symbol>
      <symbol name="1" type="marker" alpha="0.5">
        <layer class="SimpleMarker">
          <prop k="name" v="star"/>
          <prop k="color" v="0,0,255,255"/>
          <prop k="outline_style" v="no"/>
          <prop k="size" v="15"/>
          <prop k="size_unit" v="Point"/>
        </layer>
      </symbol>
    </symbols>
  </renderer-v2>
  <labeling type="simple">
    <settings>
      <text-style fieldName="n" fontFamily="Serif" fontWeight="75" fontSize="9" fontSizeUnit="Point" textColor="0,0,128,255">
        <text-buffer bufferDraw="1" bufferSize="4" bufferSizeUnits="Pixel" bufferColor="255,255,0,255"/>
      </text-style>
    </settings>
  </labeling>
  <blendMode>6</blendMode>
  <layerOpacity>0.75</layerOpacity>
</qgis>
